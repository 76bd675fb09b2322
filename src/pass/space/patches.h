/* One day's patches of connected cells, and their links to those of the day before. */
#ifndef SEAHEAT_PASS_SPACE_PATCHES_H
#define SEAHEAT_PASS_SPACE_PATCHES_H

#include "pass/space/runs.h"

/* What all days share. */
typedef struct {
    const detection *search;
    size_t shape[2];
    bool wraps[2]; /* along each axis */
    /* For each value of the LATITUDE and of the LONGITUDE, its cosine and its sine. */
    double (*turns[2])[2];
} patch_rules;

seaheat_status make_patch_rules(patch_rules *self, const detection *search, arena *memory,
                                seaheat_error *error);

typedef struct {
    wide_sum parts; /* as in a run */
    double strongest;
    uint64_t area;
    double direction[3]; /* the unit vectors of its cells, each times its area */
    int64_t category;
} patch_sums;

/* A run that cannot be longer, of a patch. */
typedef struct {
    uint32_t first;
    uint32_t end;
    int32_t patch; /* -1 where that is too small to count */
} patch_run;

/* Patches are numbered from 0, by their lowest cell. */
typedef struct {
    const patch_run *runs;
    const uint32_t *row_starts; /* the runs before each row, and all */
    const patch_sums *patches;
    size_t count;
} day_patches;

/* The most that the next two take for a day. */
size_t patching_bytes(const patch_rules *rules, size_t runs);

/* The runs are all of one day, and are put in the order of their cells. */
seaheat_status find_patches(const patch_rules *rules, cell_run *runs, size_t count, arena *memory,
                            day_patches *found, seaheat_error *error);

/* Patch i is linked to the earlier ones from starts[i] up to starts[i + 1]. */
typedef struct {
    const uint32_t *starts;
    const int32_t *earlier;
} day_links;

seaheat_status link_patches(const patch_rules *rules, const day_patches *before,
                            const day_patches *today, arena *memory, day_links *found,
                            seaheat_error *error);

#endif
