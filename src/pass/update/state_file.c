#include "pass/update/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static const char title[] = "State of seaheat detect --update";

/* Raise the number when a struct of a section changes. */
static short_text first_line(void)
{
    return short_print("%s 1 %s\n", title, seaheat_version());
}

uint32_t check_of_bytes(const void *data, size_t bytes)
{
    return libdeflate_crc32(0, data, bytes);
}

section_head head_for(section_kind kind, const void *data, size_t bytes)
{
    return (section_head){bytes, kind, check_of_bytes(data, bytes)};
}

/* ---- Reading ------------------------------------------------------------------------------- */

static seaheat_status refuse_damage(const state_file *self, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is damaged; remove it, and the next update reads all days again", self->path);
}

seaheat_status state_open(state_file *self, const char *path, seaheat_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return errno == ENOENT ? SEAHEAT_OK
                               : FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", path, strerror(errno));
    }
    const off_t end = lseek(descriptor, 0, SEEK_END);
    *self = (state_file){path, descriptor, end > 0 ? (uint64_t)end : 0};
    const short_text ours = first_line();
    short_text theirs = {""};
    if (read_all(descriptor, theirs.text, strlen(ours.text), 0) != 0 ||
        strncmp(theirs.text, title, strlen(title)) != 0) {
        return FAIL(
            error, SEAHEAT_ERROR_OUTPUT,
            "%s: is not the state of an earlier --update, and is left as it is; move it away",
            path);
    }
    if (strcmp(theirs.text, ours.text) != 0) {
        state_close(self);
    }
    return SEAHEAT_OK;
}

void state_close(state_file *self)
{
    if (self->path) {
        close(self->descriptor);
    }
    self->path = NULL;
}

seaheat_status state_read(const state_file *self, uint64_t offset, void *data, size_t bytes,
                          uint32_t check, seaheat_error *error)
{
    return read_all(self->descriptor, data, bytes, offset) == 0 &&
                   check_of_bytes(data, bytes) == check
               ? SEAHEAT_OK
               : refuse_damage(self, error);
}

static seaheat_status use_section(const state_file *self, section_head head, uint64_t offset,
                                  section_user use, void *context, seaheat_error *error)
{
    char *data = calloc(head.bytes + 1, 1);
    TRY(ALLOCATED(data, error));
    seaheat_status status = state_read(self, offset, data, head.bytes, head.check, error);
    status =
        status == SEAHEAT_OK ? use(context, data, head.bytes, offset + head.bytes, error) : status;
    free(data);
    return status;
}

seaheat_status state_visit(const state_file *self, section_kind kind, section_user use,
                           void *context, seaheat_error *error)
{
    section_head head = {0};
    for (uint64_t offset = strlen(first_line().text); head.kind != SECTION_END;
         offset += head.bytes) {
        const bool is_read = read_all(self->descriptor, &head, sizeof head, offset) == 0;
        offset += sizeof head;
        if (!is_read || head.kind > SECTION_END || head.bytes > self->end - offset) {
            return refuse_damage(self, error);
        }
        TRY(head.kind == kind ? use_section(self, head, offset, use, context, error) : SEAHEAT_OK);
    }
    return SEAHEAT_OK;
}

/* ---- Writing ------------------------------------------------------------------------------- */

seaheat_status state_append(state_file *self, const void *data, size_t bytes, seaheat_error *error)
{
    self->end += bytes;
    return judge_write(self->path, write_all(self->descriptor, data, bytes, self->end - bytes),
                       error);
}

seaheat_status state_create(state_file *self, staging *place, seaheat_error *error)
{
    const char *path = staging_add(place, NULL);
    TRY(ALLOCATED(path, error));
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return cannot_write(place->given, errno, error);
    }
    *self = (state_file){place->given, .descriptor = descriptor};
    return state_append(self, first_line().text, strlen(first_line().text), error);
}

seaheat_status state_add(state_file *self, section_kind kind, const void *data, size_t bytes,
                         seaheat_error *error)
{
    const section_head head = head_for(kind, data, bytes);
    TRY(state_append(self, &head, sizeof head, error));
    return state_append(self, data, bytes, error);
}

seaheat_status state_finish(state_file *self, seaheat_error *error)
{
    TRY(state_add(self, SECTION_END, "", 0, error));
    const char *path = self->path;
    self->path = NULL;
    return judge_write(path, close_written(self->descriptor, 0), error);
}
