#include "jobs/synth/day_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/numbers.h"
#include "output/netcdf/chunk_writer.h"
#include "output/staging.h"

typedef struct {
    const product_grid *grid;
    ocean_day *today;
    double *heat;
    char *blocks[MAX_FIELDS];
    chunk_packer *packer;
    arena memory;
} day_writer;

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
        TRY(netcdf_offsets(path, 1, &grid->like->fields[0].name, &start, NULL, error));
    }
    *blank = (blank_file){grid, .head_bytes = start, .tail_bytes = kept - start};
    TRY(ALLOCATE(memory, blank->bytes, kept, error));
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

/* What lies past the grid's edges is stored as land. */
static void make_blocks(const day_writer *writer, size_t first_row, size_t rows,
                        size_t first_column)
{
    const product_grid *grid = writer->grid;
    const size_t width = block_columns(grid);
    for (size_t row = 0; row < rows; row++) {
        size_t columns = 0;
        if (first_row + row < grid->rows) {
            columns = size_min(width, grid->columns - first_column);
            ocean_heat(writer->today, grid->latitudes[first_row + row],
                       grid->longitudes + first_column, columns, writer->heat);
        }
        for (size_t column = columns; column < width; column++) {
            writer->heat[column] = NAN;
        }
        for (size_t i = 0; i < grid->like->field_count; i++) {
            const product_field *field = &grid->like->fields[i];
            store_values(field, writer->heat, width,
                         writer->blocks[i] + row * width * field->value_bytes);
        }
    }
}

static bool put(FILE *file, const char *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

static bool put_contiguous_field(const day_writer *writer, FILE *file)
{
    const product_grid *grid = writer->grid;
    for (size_t row = 0; row < grid->rows; row += block_rows(grid)) {
        const size_t rows = size_min(block_rows(grid), grid->rows - row);
        make_blocks(writer, row, rows, 0);
        if (!put(file, writer->blocks[0], rows * grid->columns * sizeof(double))) {
            return false;
        }
    }
    return true;
}

static seaheat_status copy_blank(const day_writer *writer, const blank_file *blank,
                                 const char *path, const char *shown_path, seaheat_error *error)
{
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return cannot_write(shown_path, errno, error);
    }
    const bool written = put(file, blank->bytes, blank->head_bytes) &&
                         (!is_contiguous(writer->grid) || put_contiguous_field(writer, file)) &&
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

static seaheat_status write_chunks(const day_writer *writer, chunk_file *file, seaheat_error *error)
{
    const product_grid *grid = writer->grid;
    const time_stamp stamp = grid->like->stamp(writer->today->day);
    const chunk time = {"time", 1, .values = &stamp, .count = 1, .value_bytes = sizeof stamp};
    TRY(chunk_file_write(file, writer->packer, &time, error));

    for (size_t row = 0; row < grid->rows; row += grid->chunk_rows) {
        for (size_t column = 0; column < grid->columns; column += grid->chunk_columns) {
            make_blocks(writer, row, grid->chunk_rows, column);
            TRY(write_blocks(writer, row, column, file, error));
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status write_file(day_writer *writer, const blank_file *blank, const char *path,
                                 const char *shown_path, seaheat_error *error)
{
    const product_grid *grid = writer->grid;
    for (size_t i = 0; i < grid->like->field_count; i++) {
        TRY(ALLOCATE(&writer->memory, writer->blocks[i], block_bytes(grid, i), error));
    }
    TRY(ALLOCATE(&writer->memory, writer->heat, block_columns(grid), error));
    TRY(copy_blank(writer, blank, path, shown_path, error));
    if (is_contiguous(grid)) {
        return SEAHEAT_OK;
    }
    writer->packer = chunk_packer_create(size_max(block_bytes(grid, 0), KIB), DEFLATE_LEVEL);
    TRY(ALLOCATED(writer->packer, error));
    chunk_file file;
    TRY(chunk_file_open(path, shown_path, &file, error));
    return chunk_file_close(&file, write_chunks(writer, &file, error), error);
}

seaheat_status write_day(const blank_file *blank, ocean_day *today, const char *path,
                         const char *shown_path, seaheat_error *error)
{
    day_writer writer = {.grid = blank->grid, .today = today};
    const seaheat_status status = write_file(&writer, blank, path, shown_path, error);
    chunk_packer_destroy(writer.packer);
    arena_free(&writer.memory);
    return status;
}
