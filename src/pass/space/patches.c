#include "pass/space/patches.h"

#include "base/numbers.h"
#include "grid/geometry.h"
#include "pass/space/contacts.h"

seaheat_status make_patch_rules(patch_rules *self, const detection *search, arena *memory,
                                seaheat_error *error)
{
    const grid *cells = search->source->layout;
    *self = (patch_rules){search, .shape = {cells->shape[ROWS], cells->shape[COLUMNS]}};
    if (grid_is_rectilinear(cells)) {
        self->wraps[coordinate_axis(cells, LONGITUDE)] = ends_meet(cells);
    }
    for (int which = LATITUDE; which <= LONGITUDE; which++) {
        const coordinate *own = &cells->coordinates[which];
        const size_t count = coordinate_size(cells, own);
        TRY(ALLOCATE(memory, self->turns[which], count, error));
        for (size_t i = 0; i < count; i++) {
            const bool has_place = isfinite(own->values[i]);
            self->turns[which][i][0] = has_place ? cos(own->values[i] * RADIANS_PER_DEGREE) : 0;
            self->turns[which][i][1] = has_place ? sin(own->values[i] * RADIANS_PER_DEGREE) : 0;
        }
    }
    return SEAHEAT_OK;
}

size_t patching_bytes(const patch_rules *rules, size_t runs)
{
    const size_t for_links = 64;
    return 2 * (rules->shape[ROWS] + 2) * sizeof(uint32_t) +
           runs * (sizeof(cell_run) + sizeof(patch_run) + sizeof(patch_sums) + for_links);
}

/* By rows, and then by insertion, since those of a row mostly come in order. */
static seaheat_status sort_runs(cell_run *runs, size_t count, size_t rows, arena *memory,
                                seaheat_error *error)
{
    uint32_t *before;
    cell_run *copies;
    TRY(ALLOCATE(memory, before, rows + 1, error));
    TRY(ALLOCATE(memory, copies, count + 1, error));
    for (size_t i = 0; i < count; i++) {
        before[runs[i].row + 1]++;
    }
    for (size_t row = 1; row <= rows; row++) {
        before[row] += before[row - 1];
    }
    for (size_t i = 0; i < count; i++) {
        copies[before[runs[i].row]++] = runs[i];
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && runs[place - 1].row == copies[i].row &&
               runs[place - 1].column > copies[i].column;
             place--) {
            runs[place] = runs[place - 1];
        }
        runs[place] = copies[i];
    }
    return SEAHEAT_OK;
}

/* Until the patches are numbered, a run's `patch` is an earlier run of it, or the run itself. */
static size_t join_runs_in_rows(const patch_rules *rules, const cell_run *runs, size_t count,
                                patch_run *joined, uint32_t *row_starts)
{
    const size_t rows = rules->shape[ROWS];
    const bool *gaps = rules->search->gaps[COLUMNS];
    uint32_t total = 0;
    const cell_run *next = runs;
    for (size_t row = 0; row < rows; row++) {
        row_starts[row] = total;
        for (; next < runs + count && next->row == row; next++) {
            if (next->category == 0) {
                continue;
            }
            if (total == row_starts[row] || joined[total - 1].end != next->column ||
                gaps[next->column]) {
                joined[total] = (patch_run){next->column, next->column, (int32_t)total};
                total++;
            }
            joined[total - 1].end += next->length;
        }
    }
    return row_starts[rows] = total;
}

static int32_t first_run_of(patch_run *runs, int32_t run)
{
    while (runs[run].patch != run) {
        run = runs[run].patch = runs[runs[run].patch].patch;
    }
    return run;
}

INLINE void unite(void *context, const patch_run *first, const patch_run *second, size_t row)
{
    (void)row;
    patch_run *runs = context;
    const int32_t one = first_run_of(runs, (int32_t)(first - runs));
    const int32_t other = first_run_of(runs, (int32_t)(second - runs));
    runs[one > other ? one : other].patch = one > other ? other : one;
}

static size_t number_patches(patch_run *runs, size_t count)
{
    int32_t patches = 0;
    for (int32_t i = 0; i < (int32_t)count; i++) {
        runs[i].patch = runs[i].patch == i ? patches++ : runs[runs[i].patch].patch;
    }
    return (size_t)patches;
}

/* Cell by cell, so that the sums do not depend on where the runs were cut. */
static void add_places(const patch_rules *rules, size_t row, const patch_run *run, patch_sums *sums)
{
    const grid *cells = rules->search->source->layout;
    const coordinate *latitudes = &cells->coordinates[LATITUDE];
    const coordinate *longitudes = &cells->coordinates[LONGITUDE];
    const double *areas = rules->search->areas + row * rules->shape[COLUMNS];
    size_t north = coordinate_index(cells, latitudes, row, run->first);
    size_t east = coordinate_index(cells, longitudes, row, run->first);
    double area = 0;
    double direction[3] = {0};
    for (size_t column = run->first; column < run->end; column++) {
        const double *up = rules->turns[LATITUDE][north];
        const double *around = rules->turns[LONGITUDE][east];
        area += areas[column];
        direction[0] += areas[column] * up[0] * around[0];
        direction[1] += areas[column] * up[0] * around[1];
        direction[2] += areas[column] * up[1];
        north += latitudes->spans[COLUMNS];
        east += longitudes->spans[COLUMNS];
    }
    sums->area += (uint64_t)area;
    for (int i = 0; i < 3; i++) {
        sums->direction[i] += direction[i];
    }
}

static void sum_patches(const patch_rules *rules, const cell_run *runs, size_t count,
                        const patch_run *joined, patch_sums *patches)
{
    const patch_run *own = NULL;
    uint32_t row = 0;
    for (const cell_run *next = runs; next < runs + count; next++) {
        if (next->category == 0) {
            continue;
        }
        if (!own || next->row != row || next->column >= own->end) {
            own = own ? own + 1 : joined;
            row = next->row;
            add_places(rules, row, own, &patches[own->patch]);
        }
        patch_sums *sums = &patches[own->patch];
        const bool is_stronger = sums->category == 0 || next->strongest > sums->strongest;
        sums->parts += next->parts;
        sums->strongest = is_stronger ? next->strongest : sums->strongest;
        sums->category = next->category > sums->category ? next->category : sums->category;
    }
}

static seaheat_status drop_small_patches(double least_area, patch_run *runs, size_t run_count,
                                         patch_sums *patches, size_t *count, arena *memory,
                                         seaheat_error *error)
{
    int32_t *numbers;
    TRY(ALLOCATE(memory, numbers, *count + 1, error));
    int32_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        patches[kept] = patches[i];
        numbers[i] = (double)patches[i].area < least_area ? -1 : kept++;
    }
    for (size_t i = 0; i < run_count; i++) {
        runs[i].patch = numbers[runs[i].patch];
    }
    *count = (size_t)kept;
    return SEAHEAT_OK;
}

seaheat_status find_patches(const patch_rules *rules, cell_run *runs, size_t count, arena *memory,
                            day_patches *found, seaheat_error *error)
{
    const size_t rows = rules->shape[ROWS];
    patch_run *joined;
    uint32_t *row_starts;
    patch_sums *patches;
    TRY(sort_runs(runs, count, rows, memory, error));
    TRY(ALLOCATE(memory, joined, count + 1, error));
    TRY(ALLOCATE(memory, row_starts, rows + 1, error));
    const size_t joined_count = join_runs_in_rows(rules, runs, count, joined, row_starts);
    *found = (day_patches){joined, .row_starts = row_starts};
    visit_contacts(rules, found, found, -1, diagonal_reach(rules), unite, joined);
    if (rules->wraps[COLUMNS]) {
        visit_contacts(rules, found, found, 0, 1, unite, joined);
    }
    found->count = number_patches(joined, joined_count);
    TRY(ALLOCATE(memory, patches, found->count + 1, error));
    found->patches = patches;
    sum_patches(rules, runs, count, joined, patches);
    const double least_area = rules->search->rules->min_area * 1e6;
    return least_area > 0 ? drop_small_patches(least_area, joined, joined_count, patches,
                                               &found->count, memory, error)
                          : SEAHEAT_OK;
}
