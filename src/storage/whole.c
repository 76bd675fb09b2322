/* Reading all of a small variable. */
#include <math.h>

#include "storage/format.h"

enum {
    LONGEST_ROW = 4096 /* of characters that make one text */
};

seaheat_status array_read_all(array_reader *reader, const header *contents, const variable *source,
                              arena *memory, double **values, seaheat_error *error)
{
    const int rank = source->rank;
    if (rank > 2) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: variable \"%s\" has more than two dimensions",
                    file_path(contents->file), source->name);
    }
    const array_axes axes = {NO_AXIS, rank == 2 ? 0 : NO_AXIS, rank > 0 ? rank - 1 : NO_AXIS};
    const array_box box = {.rows = rank == 2 ? source->shape[0] : 1,
                           .columns = rank > 0 ? source->shape[rank - 1] : 1};
    stored_array array;
    TRY(array_locate(contents, source, axes, memory, &array, error));
    const size_t count = box.rows * box.columns;
    TRY(ALLOCATE(memory, *values, count, error));
    if (count > 0) {
        TRY(array_read(reader, &array, &box, *values, box.columns, error));
    }
    stored_to_doubles(source->type, *values, count, *values);
    array_blank_unwritten(&array, &box, *values, box.columns, &(double){NAN}, sizeof **values);
    return SEAHEAT_OK;
}

static seaheat_status read_rows(array_reader *reader, const header *contents,
                                const variable *source, arena *scratch, arena *memory,
                                const char **texts, seaheat_error *error)
{
    const array_box box = {.rows = source->shape[0], .columns = source->shape[1]};
    stored_array array;
    const variable codes = as_character_codes(source);
    TRY(array_locate(contents, &codes, (array_axes){NO_AXIS, 0, 1}, scratch, &array, error));
    char *letters = arena_array(scratch, box.rows, box.columns + 1);
    TRY(ALLOCATED(letters, error));
    TRY(array_read(reader, &array, &box, letters, box.columns, error));
    array_blank_unwritten(&array, &box, letters, box.columns, "", 1);
    for (size_t i = 0; i < box.rows; i++) {
        const char *row = letters + i * box.columns;
        int length = (int)strnlen(row, box.columns);
        while (length > 0 && row[length - 1] == ' ') {
            length--;
        }
        texts[i] = arena_print(memory, "%.*s", length, row);
        TRY(ALLOCATED(texts[i], error));
    }
    return SEAHEAT_OK;
}

static seaheat_status read_strings(const header *contents, const variable *source, arena *memory,
                                   const char **texts, seaheat_error *error)
{
    parser p;
    TRY(parser_open(&p, contents->file, error));
    seaheat_status status =
        storage_formats[contents->format_row]->read_strings(&p, source, memory, texts);
    if (p.obstacle) {
        status = storage_formats[LIBRARY_ROW]->read_strings(&p, source, memory, texts);
    }
    return parser_close(&p, status);
}

seaheat_status array_read_texts(array_reader *reader, const header *contents,
                                const variable *source, arena *memory, const char *const **texts,
                                seaheat_error *error)
{
    const bool are_strings = source->placement->holds_strings;
    const bool fits =
        are_strings ? source->rank == 1 : source->rank == 2 && source->shape[1] <= LONGEST_ROW;
    *texts = NULL;
    if (source->type != STORED_TEXT || !fits) {
        return SEAHEAT_OK;
    }
    const char **list;
    TRY(ALLOCATE(memory, list, source->shape[0], error));
    *texts = list;
    if (are_strings) {
        return read_strings(contents, source, memory, list, error);
    }
    arena scratch = {0};
    const seaheat_status status =
        read_rows(reader, contents, source, &scratch, memory, list, error);
    arena_free(&scratch);
    return status;
}
