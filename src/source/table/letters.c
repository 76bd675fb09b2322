#include "source/table/letters.h"

#include <errno.h>
#include <string.h>

enum {
    DOS_END_OF_FILE = 0x1A,
    BYTE_ORDER_MARK = 0xFEFF,
    FULL_WIDTH_OFFSET = 0xFEE0
};

seaheat_status letters_open(letters *self, const char *path, seaheat_error *error)
{
    self->stream = fopen(path, "re");
    if (!self->stream) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    const int first = getc(self->stream);
    const int second = getc(self->stream);
    self->is_utf16 = (first == 0xFF && second == 0xFE) || (first == 0xFE && second == 0xFF);
    if (!self->is_utf16) {
        return SEAHEAT_OK;
    }
    self->decoder = iconv_open("UTF-8", first == 0xFF ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)self->decoder == -1) {
        fclose(self->stream);
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is in UTF-16, which this system cannot convert; save it in UTF-8", path);
    }
    return SEAHEAT_OK;
}

void letters_close(letters *self)
{
    if (self->is_utf16) {
        iconv_close(self->decoder);
    }
    fclose(self->stream);
}

static size_t decode_more(letters *self)
{
    char *from = self->stored;
    char *to = self->decoded;
    size_t room = sizeof self->decoded;
    size_t left = self->stored_count;
    left += fread(from + left, 1, sizeof self->stored - left, self->stream);
    iconv(self->decoder, &from, &left, &to, &room);
    self->fault = left > 0 && to == self->decoded ? EILSEQ : 0;
    memmove(self->stored, from, left);
    self->stored_count = left;
    return sizeof self->decoded - room;
}

bool letters_refill(letters *self)
{
    self->next = 0;
    self->end = self->is_utf16 ? decode_more(self)
                               : fread(self->decoded, 1, sizeof self->decoded, self->stream);
    self->fault = ferror(self->stream) ? EIO : self->fault;
    return self->end > 0;
}

/* That of a letter which takes three bytes in UTF-8, or 0. */
static int wide_code(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (length < 3 || (bytes[0] & 0xF0) != 0xE0 || (bytes[1] & 0xC0) != 0x80 ||
        (bytes[2] & 0xC0) != 0x80) {
        return 0;
    }
    return (bytes[0] & 0x0F) << 12 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F);
}

void letters_restart(letters *self)
{
    rewind(self->stream);
    self->stored_count = 0;
    self->fault = 0;
    letters_refill(self);
    self->next = wide_code(self->decoded, self->end) == BYTE_ORDER_MARK ? 3 : 0;
}

/* Or 0. */
static int ascii_for(int code)
{
    if ((code >= 0x2000 && code <= 0x200B) || code == 0x202F || code == 0x3000 ||
        code == BYTE_ORDER_MARK) {
        return ' ';
    }
    if ((code >= 0x2010 && code <= 0x2014) || code == 0x2212) {
        return '-';
    }
    return code > FULL_WIDTH_OFFSET + ' ' && code <= FULL_WIDTH_OFFSET + '~'
               ? code - FULL_WIDTH_OFFSET
               : 0;
}

size_t copy_plainly(char *copy, const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        const int plain = ascii_for(wide_code(text + i, length - i));
        const bool is_no_break_space = text[i] == '\302' && i + 1 < length && text[i + 1] == '\240';
        copy[count] =
            (char)(plain                                                                ? plain
                   : is_no_break_space || text[i] == '\t' || text[i] == DOS_END_OF_FILE ? ' '
                                                                                        : text[i]);
        count += count > 0 || copy[0] != ' ';
        i += plain ? 2 : is_no_break_space;
    }
    while (count > 0 && copy[count - 1] == ' ') {
        count--;
    }
    copy[count] = '\0';
    return count;
}
