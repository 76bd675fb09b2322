#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "console.h"

enum {
    MOST_CHARACTER_BYTES = 4,
    MOST_SPELT_BYTES = 32 /* that one more byte can release */
};

typedef struct {
    int descriptor;
    bool is_raw;
    int cause;
    unsigned char begun[MOST_CHARACTER_BYTES]; /* a write may end within a character */
    size_t begun_count;
    char ready[BUFSIZ];
    size_t ready_count;
} filter;

static filter output = {.descriptor = STDOUT_FILENO};
static filter messages = {.descriptor = STDERR_FILENO};

static void deliver(filter *self)
{
    for (size_t done = 0; done < self->ready_count;) {
        const ssize_t count = TEMP_FAILURE_RETRY(
            write(self->descriptor, self->ready + done, self->ready_count - done));
        if (count < 0) {
            self->cause = self->cause != 0 || errno == EPIPE ? self->cause : errno;
            break;
        }
        done += (size_t)count;
    }
    self->ready_count = 0;
}

static void spell(filter *self, const char *start, unsigned char byte)
{
    self->ready_count +=
        (size_t)snprintf(self->ready + self->ready_count, sizeof self->ready - self->ready_count,
                         "%s%02x", start, byte);
}

static void spell_stray_bytes(filter *self)
{
    for (size_t i = 0; i < self->begun_count; i++) {
        spell(self, "\\x", self->begun[i]);
    }
    self->begun_count = 0;
}

/* In the notation of JSON, which so stays what it was. */
static void pass_character(filter *self)
{
    const unsigned char last = self->begun[self->begun_count - 1];
    const bool is_control = self->begun_count == 1
                                ? (last < ' ' && last != '\n' && last != '\t') || last == 0x7f
                                : self->begun[0] == 0xc2 && last < 0xa0;
    if (is_control) {
        spell(self, "\\u00", last);
    } else {
        memcpy(self->ready + self->ready_count, self->begun, self->begun_count);
        self->ready_count += self->begun_count;
    }
    self->begun_count = 0;
}

/* Of the UTF-8 character that starts so; 0 if none does. */
static size_t character_bytes(unsigned char first)
{
    if (first < 0xc2) {
        return first < 0x80;
    }
    return first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
}

static void take_byte(filter *self, unsigned char byte)
{
    if ((byte & 0xc0) != 0x80) {
        spell_stray_bytes(self);
    }
    self->begun[self->begun_count++] = byte;
    const size_t expected = character_bytes(self->begun[0]);
    if (expected == 0) {
        spell_stray_bytes(self);
    } else if (self->begun_count == expected) {
        pass_character(self);
    }
}

static ssize_t take_bytes(void *cookie, const char *bytes, size_t count)
{
    filter *self = cookie;
    for (size_t i = 0; i < count; i++) {
        if (self->ready_count + MOST_SPELT_BYTES > sizeof self->ready) {
            deliver(self);
        }
        if (self->is_raw) {
            self->ready[self->ready_count++] = bytes[i];
        } else {
            take_byte(self, (unsigned char)bytes[i]);
        }
    }
    deliver(self);
    errno = self->cause;
    return self->cause == 0 ? (ssize_t)count : 0;
}

static FILE *open_filter(filter *self, int buffering)
{
    FILE *stream = allocated(fopencookie(self, "w", (cookie_io_functions_t){.write = take_bytes}));
    setvbuf(stream, NULL, buffering, BUFSIZ);
    return stream;
}

void streams_begin(void)
{
    /* An output would otherwise get the number of a closed stream, and messages would land in it.
     * Writing to these fails, as it did. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
    signal(SIGPIPE, SIG_IGN); /* a job outlives the reader of its messages */
    stdout = open_filter(&output, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF);
    stderr = open_filter(&messages, _IONBF);
}

void streams_keep_output_raw(void)
{
    output.is_raw = true;
}

int streams_end(void)
{
    fflush(stdout);
    return output.cause;
}
