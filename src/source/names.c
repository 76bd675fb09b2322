#include "source/names.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    LONGEST_NAME = 256 /* in bytes */
};

static bool is_utf8(const char *text)
{
    json_t *checked = json_string(text);
    const bool is_valid = checked;
    json_decref(checked);
    return is_valid;
}

seaheat_status add_name(name_list *self, const char *name, seaheat_error *error)
{
    if (self->count == SEAHEAT_MAX_NAMES) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has more than the limit of %d %ss", self->path,
                    SEAHEAT_MAX_NAMES, self->kind);
    }
    if (strlen(name) > LONGEST_NAME) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the name of %s %zu is past the limit of %d bytes; shorten it", self->path,
                    self->kind, self->count + 1, LONGEST_NAME);
    }
    if (!is_utf8(name)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the name of %s %zu is not in UTF-8; save the file in that", self->path,
                    self->kind, self->count + 1);
    }
    const char *copy = arena_print(self->memory, "%s", name);
    TRY(ALLOCATED(copy, error));
    return APPEND(self->memory, self->items, self->count, copy, error);
}

seaheat_status check_names(const name_list *self, seaheat_error *error)
{
    const char **sorted = malloc(self->count * sizeof *sorted);
    TRY(ALLOCATED(sorted, error));
    memcpy(sorted, self->items, self->count * sizeof *sorted);
    qsort(sorted, self->count, sizeof *sorted, by_text);
    const char *repeated = NULL;
    for (size_t i = 1; i < self->count && !repeated; i++) {
        repeated = strcmp(sorted[i - 1], sorted[i]) == 0 ? sorted[i] : NULL;
    }
    free(sorted);
    if (repeated) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: two %ss are called \"%s\"; give each its own name", self->path, self->kind,
                    repeated);
    }
    return SEAHEAT_OK;
}
