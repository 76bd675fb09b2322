/* Checking the values of an array on a device, by the rules that hold for files. The device only
 * finds the cells to which they may apply.
 *
 * Samples are checked as they are gathered, which only raises an alarm, so a clean array is read no
 * more often than without the check. A band that raises it is then audited cell by cell. */
#ifndef SEAHEAT_SOURCE_ARRAY_CHECKER_H
#define SEAHEAT_SOURCE_ARRAY_CHECKER_H

#include "backend/device/workspace.h"
#include "source/source.h"

/* Once prepared: the row of the array that holds a chosen day, or -1. */
int32_t array_row(const day_source *source, int day);

/* One thread's. Its memory is the workspace's. */
typedef struct {
    day_source *source;
    workspace *place;
    size_t first_cell; /* of the band */
    size_t cells;
    bool has_land;
    /* The host's copies of what is on the device. */
    int32_t alarm;
    bool *is_land;
    cell_audit *audits;
    void *column;
    struct {
        int32_t *probed; /* rows that may show land stored as 0 */
        int32_t *rows;   /* all, and first those of the chosen days */
        int32_t *alarm;
        bool *is_land;
        cell_audit *audits;
        void *column;
    } on_device;
} checker;

/* On the device, and at most as much on the host. */
size_t checker_bytes(const day_source *source, size_t band_cells);

seaheat_status checker_open(checker *self, day_source *source, workspace *place, size_t band_cells,
                            seaheat_error *error);

/* A band is begun, gathered in any number of parts, and ended, which awaits the workspace and
 * refuses an impossible value. */
seaheat_status checker_begin(checker *self, size_t first_cell, size_t cells, seaheat_error *error);
seaheat_status checker_gather(const checker *self, const int32_t *picks, size_t rows, void *to,
                              size_t to_stride, seaheat_error *error);
seaheat_status checker_end(checker *self, seaheat_error *error);

#endif
