#include "storage/header.h"

#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "storage/classic.h"
#include "storage/direct.h"
#include "storage/hdf5/root.h"
#include "storage/library.h"
#include "storage/placement.h"

enum {
    OPENING_BYTES = 256,
    SMALLEST_USER_BLOCK = 512
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static content_kind content_of(const char *opening, size_t count)
{
    if (starts_with(opening, HDF5_SIGNATURE) || starts_with(opening, "CDF\1") ||
        starts_with(opening, "CDF\2") || starts_with(opening, "CDF\5")) {
        return CONTENT_NETCDF;
    }
    if (starts_with(opening, "\037\213")) {
        return CONTENT_GZIP;
    }
    if (starts_with(opening, "GRIB")) {
        return CONTENT_GRIB;
    }
    const char *text = opening + strspn(opening, " \t\r\n\357\273\277"); /* and a byte order mark */
    if (text[0] == '<' && (strcasestr(text, "html") || strcasestr(text, "<head") ||
                           strcasestr(text, "<body") || strcasestr(text, "<error"))) {
        return CONTENT_WEB_PAGE;
    }
    return strlen(opening) == count ? CONTENT_TEXT : CONTENT_OTHER;
}

/* Where the content is netCDF, it begins at `start`. */
static seaheat_status identify(const acquired_file *opened, content_kind *content, uint64_t *start,
                               seaheat_error *error)
{
    char opening[OPENING_BYTES + 1] = {0};
    const size_t count = size_min(opened->bytes, OPENING_BYTES);
    TRY(file_read(opened, 0, count, opening, error));
    *content = count == 0 ? CONTENT_EMPTY : content_of(opening, count);
    *start = 0;

    /* HDF5 may follow a user block, whose length is a power of two. */
    const size_t length = strlen(HDF5_SIGNATURE);
    for (uint64_t offset = SMALLEST_USER_BLOCK;
         (*content == CONTENT_TEXT || *content == CONTENT_OTHER) &&
         offset + length <= opened->bytes;
         offset *= 2) {
        TRY(file_read(opened, offset, length, opening, error));
        if (starts_with(opening, HDF5_SIGNATURE)) {
            *content = CONTENT_NETCDF;
            *start = offset;
        }
    }
    return SEAHEAT_OK;
}

seaheat_status file_content(input_file *file, content_kind *content, seaheat_error *error)
{
    acquired_file opened;
    uint64_t start;
    TRY(file_acquire(file, &opened, error));
    const seaheat_status status = identify(&opened, content, &start, error);
    file_release(&opened);
    return status;
}

static seaheat_status parse(parser *p, arena *memory, direct_header *result)
{
    static const char *const causes[] = {
        [CONTENT_EMPTY] = "file is empty",          [CONTENT_WEB_PAGE] = "a web page, not netCDF",
        [CONTENT_GZIP] = "a gzip file, not netCDF", [CONTENT_GRIB] = "a GRIB file, not netCDF",
        [CONTENT_TEXT] = "not a netCDF file",       [CONTENT_OTHER] = "not a netCDF file",
    };
    content_kind content;
    uint64_t start;
    TRY(identify(&p->opened, &content, &start, p->error));
    if (content != CONTENT_NETCDF) {
        return DAMAGED(p->error, p->opened.file, "%s", causes[content]);
    }
    cursor magic;
    TRY(parser_fetch(p, start, 3, &magic));
    if (take_signature(&magic, "CDF")) {
        return classic_parse(p, memory, &result->contents, &result->is_streamed);
    }
    return hdf5_parse(p, start, memory, &result->contents);
}

seaheat_status direct_header_read(input_file *file, arena *memory, direct_header *result,
                                  seaheat_error *error)
{
    *result = (direct_header){.contents.file = file};
    parser p;
    TRY(parser_open(&p, file, error));
    const seaheat_status status = parse(&p, memory, result);
    result->obstacle = p.obstacle;
    parser_close(&p);
    return result->obstacle ? SEAHEAT_OK : status;
}

seaheat_status header_read(input_file *file, reader_kind reader, arena *memory, header *result,
                           seaheat_error *error)
{
    /* For either reader, as netCDF-C takes a truncated classic file for one that ends in zeros,
     * and may crash on a corrupt one. Nor does it count the records of a streamed file. */
    direct_header parsed;
    TRY(blame_change(file, direct_header_read(file, memory, &parsed, error), error));
    *result = parsed.contents;
    if (parsed.obstacle) {
        return library_header(&parsed.contents, parsed.obstacle, memory, result, error);
    }
    if (reader == READ_THROUGH_LIBRARY && !parsed.is_streamed) {
        return library_header(&parsed.contents, "as asked", memory, result, error);
    }
    return SEAHEAT_OK;
}

const variable *find_variable(const header *contents, const char *name)
{
    for (size_t i = 0; i < contents->variable_count; i++) {
        if (strcmp(contents->variables[i].name, name) == 0) {
            return &contents->variables[i];
        }
    }
    return NULL;
}

variable as_character_codes(const variable *source)
{
    variable codes = *source;
    codes.type = source->placement->has_characters ? STORED_UINT8 : source->type;
    return codes;
}

const attribute *find_attribute(const variable *owner, const char *name)
{
    for (size_t i = 0; i < owner->attribute_count; i++) {
        if (strcmp(owner->attributes[i].name, name) == 0) {
            return &owner->attributes[i];
        }
    }
    return NULL;
}

const char *attribute_text(const variable *owner, const char *name)
{
    const attribute *found = find_attribute(owner, name);
    return found && found->type == STORED_TEXT ? found->text : NULL;
}
