#include "archive/table/sheet.h"

#include <csv.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROW_BYTES = 32768
};

struct sheet {
    const char *path;
    FILE *stream;
    struct csv_parser parser;
    size_t line;
    int last_byte;

    /* The row being read. No field is longer than the bytes that it came from. */
    char text[2 * (MAX_ROW_BYTES + 1)];
    size_t text_bytes;
    const char *fields[MAX_ROW_BYTES + 1];
    int field_count;
    bool has_text;
    bool is_complete;
};

seaheat_status sheet_open(const char *path, sheet **opened, seaheat_error *error)
{
    FILE *stream = fopen(path, "re");
    if (!stream) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    *opened = calloc(1, sizeof **opened);
    if (!*opened) {
        fclose(stream);
        return OUT_OF_MEMORY(error);
    }
    (*opened)->path = path;
    (*opened)->stream = stream;
    return SEAHEAT_OK;
}

void sheet_close(sheet *self)
{
    if (self) {
        csv_free(&self->parser);
        fclose(self->stream);
        free(self);
    }
}

void sheet_restart(sheet *self, char separator)
{
    static const char byte_order_mark[3] = {'\357', '\273', '\277'};
    char opening[sizeof byte_order_mark];
    rewind(self->stream);
    if (fread(opening, sizeof opening, 1, self->stream) != 1 ||
        memcmp(opening, byte_order_mark, sizeof opening) != 0) {
        rewind(self->stream);
    }
    csv_free(&self->parser);
    csv_init(&self->parser, CSV_REPALL_NL);
    csv_set_delim(&self->parser, (unsigned char)separator);
    self->line = 1;
    self->last_byte = EOF;
}

static void end_field(void *bytes, size_t length, void *context)
{
    sheet *self = context;
    const char *start = length > 0 ? bytes : "";
    while (length > 0 && start[length - 1] == ' ') {
        length--;
    }
    for (; length > 0 && *start == ' '; length--) {
        start++;
    }
    char *copy = memcpy(self->text + self->text_bytes, start, length);
    copy[length] = '\0';
    self->text_bytes += length + 1;
    self->fields[self->field_count++] = copy;
    self->has_text |= length > 0;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((sheet *)context)->is_complete = true;
}

static seaheat_status end_file(sheet *self, size_t line, seaheat_error *error)
{
    if (ferror(self->stream)) {
        return FAIL(error, SEAHEAT_ERROR_DAMAGED, "%s: cannot be read: %s", self->path,
                    strerror(errno));
    }
    /* Strict only here: a quote inside a title is harmless, but an open one hides rows. */
    csv_set_opts(&self->parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&self->parser, end_field, end_row, self) != 0) {
        return FAIL_AT(error, self->path, line, "a quote is never closed");
    }
    return SEAHEAT_OK;
}

/* libcsv counts no lines, so it is fed a byte at a time. */
static seaheat_status read_row(sheet *self, size_t line, seaheat_error *error)
{
    self->text_bytes = 0;
    self->field_count = 0;
    self->has_text = false;
    self->is_complete = false;
    for (size_t count = 0; !self->is_complete; count++) {
        const int next = getc_unlocked(self->stream);
        if (next == EOF) {
            return end_file(self, line, error);
        }
        if (next == '\0') {
            return FAIL_AT(error, self->path, self->line, "holds a zero byte, so it is not text");
        }
        if (count == MAX_ROW_BYTES) {
            return FAIL_AT(error, self->path, line,
                           "the row is past the limit of %d bytes, or a quote is never closed",
                           MAX_ROW_BYTES);
        }
        self->line += next == '\r' || (next == '\n' && self->last_byte != '\r');
        self->last_byte = next;
        const unsigned char byte = (unsigned char)next;
        if (csv_parse(&self->parser, &byte, 1, end_field, end_row, self) != 1) {
            return OUT_OF_MEMORY(error);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status sheet_next(sheet *self, row *next, seaheat_error *error)
{
    *next = (row){.fields = self->fields};
    while (next->count == 0 && !feof(self->stream)) {
        next->line = self->line;
        TRY(read_row(self, next->line, error));
        next->count = self->has_text ? self->field_count : 0;
    }
    return SEAHEAT_OK;
}

const char *sheet_path(const sheet *self)
{
    return self->path;
}

uint64_t sheet_bytes_read(const sheet *self)
{
    return (uint64_t)ftello(self->stream);
}
