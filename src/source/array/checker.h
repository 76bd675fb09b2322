/* Checking every value that a job takes from an array, where the array lies.
 *
 * Samples are checked as they are gathered, which only raises an alarm, so a clean array is read no
 * more often than without the check. A band that raises it is then audited cell by cell. */
#ifndef SEAHEAT_SOURCE_ARRAY_CHECKER_H
#define SEAHEAT_SOURCE_ARRAY_CHECKER_H

#include <pthread.h>

#include "base/dropped.h"
#include "source/array/array.h"
#include "source/array/workspace.h"

/* Rows of the array, in date order. */
typedef struct {
    int32_t *rows;
    size_t count;
} row_list;

/* One that is no usual marker. */
typedef struct {
    double value;
    size_t cell;
    int32_t row;
} stray_value;

/* What a job's threads share. */
typedef struct checking {
    const array_source *source;
    row_list taken; /* of the chosen days */
    row_list all;
    row_list probed; /* for land that is stored as 0; none where there can be no such land */

    pthread_mutex_t lock;
    dropped_values dropped;
    stray_value first; /* by cell, and then by date */
} checking;

/* Gives the source its checks, once its days are chosen. */
seaheat_status checking_open(array_source *source, seaheat_error *error);

/* After the last band: refuses an impossible value, or tells of what was dropped. */
seaheat_status checking_conclude(const checking *self, const seaheat_run_options *run,
                                 seaheat_error *error);

/* One thread's. Its memory is the workspace's. */
typedef struct {
    checking *job;
    workspace *place;
    size_t first_cell; /* of the band */
    size_t cells;
    bool has_land;
    /* The host's copies of what is in the workspace. */
    int32_t alarm;
    bool *is_land;
    cell_audit *audits;
    void *column;
    struct {
        const int32_t *taken;
        const int32_t *all;
        const int32_t *probed;
        int32_t *alarm;
        bool *is_land;
        cell_audit *audits;
        void *column;
    } in_workspace;
} checker;

/* In the workspace, and at most as much on the host. */
size_t checker_bytes(const array_source *source, size_t band_cells);

seaheat_status checker_open(checker *self, checking *job, workspace *place, size_t band_cells,
                            seaheat_error *error);

/* A band is begun, gathered in any number of parts, and ended, which awaits the workspace. */
seaheat_status checker_begin(checker *self, size_t first_cell, size_t cells, seaheat_error *error);
seaheat_status checker_gather(const checker *self, const int32_t *picks, size_t rows, void *to,
                              size_t to_stride, seaheat_error *error);
seaheat_status checker_end(checker *self, seaheat_error *error);

#endif
