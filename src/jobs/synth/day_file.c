#include "jobs/synth/day_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/numbers.h"
#include "output/netcdf_writer.h"
#include "output/staging.h"

static bool is_contiguous(const product_grid *grid)
{
    return grid->chunk_rows == 0;
}

seaheat_status blank_file_load(const product_grid *grid, const char *path, arena *memory,
                               blank_file *blank, seaheat_error *error)
{
    struct stat found;
    if (stat(path, &found) != 0) {
        return cannot_write(path, errno, error);
    }
    const size_t gap = is_contiguous(grid) ? grid->rows * grid->columns * sizeof(double) : 0;
    const size_t kept = (size_t)found.st_size - gap;
    uint64_t start = kept;
    if (gap > 0) {
        TRY(netcdf_offsets(path, 1, &grid->like->fields[0].name, &start, error));
    }
    *blank = (blank_file){.head_bytes = start};
    blank->tail_bytes = kept - blank->head_bytes;
    blank->bytes = arena_array(memory, kept, 1);
    if (!blank->bytes) {
        return OUT_OF_MEMORY(error);
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return cannot_write(path, errno, error);
    }
    size_t count = fread(blank->bytes, 1, blank->head_bytes, file);
    if (fseeko(file, (off_t)gap, SEEK_CUR) == 0) {
        count += fread(blank->bytes + count, 1, blank->tail_bytes, file);
    }
    fclose(file);
    return count == kept ? SEAHEAT_OK : cannot_write(path, EIO, error);
}

/* A block is what is made at a time: a chunk, or a band of rows that stays in the cache. */
static size_t block_rows(const product_grid *grid)
{
    return is_contiguous(grid) ? divide_up(32 * KIB, grid->columns) : grid->chunk_rows;
}

static size_t block_columns(const product_grid *grid)
{
    return is_contiguous(grid) ? grid->columns : grid->chunk_columns;
}

static size_t block_bytes(const product_grid *grid, size_t field)
{
    return block_rows(grid) * block_columns(grid) * grid->like->fields[field].value_bytes;
}

size_t day_writer_bytes(const product_grid *grid)
{
    size_t bytes = MIB + 2 * block_bytes(grid, 0);
    for (size_t i = 0; i < grid->like->field_count; i++) {
        bytes += block_bytes(grid, i);
    }
    return bytes;
}

seaheat_status day_writer_allocate(day_writer *writer, arena *memory, seaheat_error *error)
{
    const product_grid *grid = writer->grid;
    for (size_t i = 0; i < grid->like->field_count; i++) {
        writer->blocks[i] = arena_array(memory, block_bytes(grid, i), 1);
        if (!writer->blocks[i]) {
            return OUT_OF_MEMORY(error);
        }
    }
    writer->heat = arena_array(memory, block_columns(grid), sizeof *writer->heat);
    writer->packer = chunk_packer_create(size_max(block_bytes(grid, 0), KIB), DEFLATE_LEVEL);
    return writer->heat && writer->packer ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

void day_writer_release(day_writer *writer)
{
    chunk_packer_destroy(writer->packer);
}

/* What lies past the grid's edges is stored as land. */
static void make_blocks(const day_writer *writer, ocean_day *today, size_t first_row, size_t rows,
                        size_t first_column)
{
    const product_grid *grid = writer->grid;
    const size_t width = block_columns(grid);
    for (size_t row = 0; row < rows; row++) {
        size_t columns = 0;
        if (first_row + row < grid->rows) {
            columns = size_min(width, grid->columns - first_column);
            ocean_heat(today, grid->latitudes[first_row + row], grid->longitudes + first_column,
                       columns, writer->heat);
        }
        for (size_t column = columns; column < width; column++) {
            writer->heat[column] = NAN;
        }
        for (size_t i = 0; i < grid->like->field_count; i++) {
            const product_field *field = &grid->like->fields[i];
            field->store(writer->heat, width, writer->blocks[i] + row * width * field->value_bytes);
        }
    }
}

static bool put(FILE *file, const char *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

static bool put_contiguous_field(const day_writer *writer, ocean_day *today, FILE *file)
{
    const product_grid *grid = writer->grid;
    for (size_t row = 0; row < grid->rows; row += block_rows(grid)) {
        const size_t rows = size_min(block_rows(grid), grid->rows - row);
        make_blocks(writer, today, row, rows, 0);
        if (!put(file, writer->blocks[0], rows * grid->columns * sizeof(double))) {
            return false;
        }
    }
    return true;
}

static seaheat_status copy_blank(const day_writer *writer, ocean_day *today, const char *shown_path,
                                 seaheat_error *error)
{
    const blank_file *blank = writer->blank;
    FILE *file = fopen(writer->path, "wbe");
    if (!file) {
        return cannot_write(shown_path, errno, error);
    }
    const bool written =
        put(file, blank->bytes, blank->head_bytes) &&
        (!is_contiguous(writer->grid) || put_contiguous_field(writer, today, file)) &&
        put(file, blank->bytes + blank->head_bytes, blank->tail_bytes);
    const int cause = errno;
    const bool closed = fclose(file) == 0;
    return written && closed ? SEAHEAT_OK : cannot_write(shown_path, closed ? cause : errno, error);
}

static seaheat_status write_blocks(const day_writer *writer, size_t row, size_t column,
                                   chunk_file *file, seaheat_error *error)
{
    const product_grid *grid = writer->grid;
    for (size_t i = 0; i < grid->like->field_count; i++) {
        const product_field *field = &grid->like->fields[i];
        chunk piece = {.variable = field->name,
                       .rank = product_rank(grid->like),
                       .values = writer->blocks[i],
                       .count = grid->chunk_rows * grid->chunk_columns,
                       .value_bytes = field->value_bytes};
        piece.origin[piece.rank - 2] = row;
        piece.origin[piece.rank - 1] = column;
        TRY(chunk_file_write(file, writer->packer, &piece, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status write_chunks(const day_writer *writer, ocean_day *today, chunk_file *file,
                                   seaheat_error *error)
{
    const product_grid *grid = writer->grid;
    union {
        float float32;
        int32_t int32;
    } stamp;
    grid->like->stamp(today->day, &stamp);
    const chunk time = {"time", 1, .values = &stamp, .count = 1, .value_bytes = sizeof stamp};
    TRY(chunk_file_write(file, writer->packer, &time, error));

    for (size_t row = 0; row < grid->rows; row += grid->chunk_rows) {
        for (size_t column = 0; column < grid->columns; column += grid->chunk_columns) {
            make_blocks(writer, today, row, grid->chunk_rows, column);
            TRY(write_blocks(writer, row, column, file, error));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status write_day(const day_writer *writer, ocean_day *today, const char *shown_path,
                         seaheat_error *error)
{
    TRY(copy_blank(writer, today, shown_path, error));
    if (is_contiguous(writer->grid)) {
        return SEAHEAT_OK;
    }
    chunk_file *file;
    TRY(chunk_file_open(writer->path, shown_path, &file, error));
    return chunk_file_close(file, write_chunks(writer, today, file, error), error);
}
