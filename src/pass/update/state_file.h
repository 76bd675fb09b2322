/* The file that an update leaves for the next: a line that says what it is, and then sections. */
#ifndef SEAHEAT_PASS_UPDATE_STATE_FILE_H
#define SEAHEAT_PASS_UPDATE_STATE_FILE_H

#include "output/staging.h"

typedef enum {
    SECTION_SETTINGS, /* text */
    SECTION_RESTART,  /* a restart_point */
    SECTION_INPUTS,   /* input_notes, by their keys */
    SECTION_COVER,    /* one for each region: its cover_sums before the restart */
    SECTION_RUNS,     /* any number: the cell_runs before it */
    SECTION_CELLS,    /* any number: cell_pasts, each followed by the next kind */
    SECTION_RECORDS,
    SECTION_END
} section_kind;

/* It comes before the section's bytes. */
typedef struct {
    uint64_t bytes;
    uint32_t kind;
    uint32_t check;
} section_head;

uint32_t check_of_bytes(const void *data, size_t bytes);
section_head head_for(section_kind kind, const void *data, size_t bytes);

/* Starts as {0}. */
typedef struct {
    const char *path; /* for messages; NULL unless it is open */
    int descriptor;
    uint64_t end; /* of what is written */
} state_file;

/* Leaves it closed if there is none, or only that of another release. Close it in any case. */
seaheat_status state_open(state_file *self, const char *path, seaheat_error *error);
void state_close(state_file *self);

/* `end` is the place in the file after the section. */
typedef seaheat_status (*section_user)(void *context, const void *data, size_t bytes, uint64_t end,
                                       seaheat_error *error);

/* Hands over each section of that kind. */
seaheat_status state_visit(const state_file *self, section_kind kind, section_user use,
                           void *context, seaheat_error *error);

/* On any thread. */
seaheat_status state_read(const state_file *self, uint64_t offset, void *data, size_t bytes,
                          uint32_t check, seaheat_error *error);

seaheat_status state_create(state_file *self, staging *place, seaheat_error *error);
seaheat_status state_add(state_file *self, section_kind kind, const void *data, size_t bytes,
                         seaheat_error *error);

/* Whole sections, with their heads. */
seaheat_status state_append(state_file *self, const void *data, size_t bytes, seaheat_error *error);

/* Also closes it. */
seaheat_status state_finish(state_file *self, seaheat_error *error);

#endif
