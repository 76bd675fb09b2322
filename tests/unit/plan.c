/* The bookkeeping of tiles and batches. */
#include <string.h>

#include "base/random.h"
#include "grid/tiling.h"
#include "pass/curves/batches.h"
#include "support/unit.h"

static void tiles_cover_the_selection_once_and_follow_blocks(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        axis_extent axis = {.stored_length = random_between(&seed, 1, 200)};
        axis.first = random_between(&seed, 0, axis.stored_length - 1);
        axis.count = random_between(&seed, 1, axis.stored_length);
        axis.block = random_between(&seed, 1, axis.stored_length);
        const storage_shape storage = {.axes = {axis, axis}, .block_days = 1};
        const axis_cut cuts[2] = {{0}, {axis.block, random_between(&seed, 1, axis.block)}};
        arena memory = {0};
        tiling tiles;
        seaheat_error error;
        assert_ok(make_tiling(&storage, cuts, &memory, &tiles, &error), error);
        size_t next = 0;
        for (size_t i = 0; i < tile_count(&tiles); i++) {
            const rectangle tile = tile_at(&tiles, i);
            const size_t start = (axis.first + next) % axis.stored_length;
            assert_int_equal(tile.first[COLUMNS], next);
            assert_in_range(tile.count[COLUMNS], 1, tiles.longest[COLUMNS]);
            assert_int_equal(start / axis.block, (start + tile.count[COLUMNS] - 1) / axis.block);
            next += tile.count[COLUMNS];
        }
        assert_int_equal(next, axis.count);
        arena_free(&memory);
    }
}

static rectangle random_area(uint64_t *seed, size_t side)
{
    rectangle area;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        area.first[axis] = random_between(seed, 0, side - 1);
        area.count[axis] = random_between(seed, 1, side - area.first[axis]);
    }
    return area;
}

static void an_area_is_finished_where_all_its_cells_are(void **state)
{
    (void)state;
    const grid cells = {.shape = {6, 6}};
    uint64_t seed = 1;
    for (int trial = 0; trial < 2000; trial++) {
        uint64_t by_cell[36] = {0};
        finished_piece pieces[12];
        for (size_t i = 0; i < 12; i++) {
            pieces[i] = (finished_piece){random_area(&seed, 6), {{[5] = random_next(&seed)}}};
            for (size_t cell = 0; cell < rectangle_cells(&pieces[i].area); cell++) {
                const cell_span span = {.tile = pieces[i].area};
                by_cell[span_cell(&cells, &span, cell)] |= pieces[i].results.words[5];
            }
        }
        const cell_span asked = {.tile = random_area(&seed, 6)};
        uint64_t common = UINT64_MAX;
        for (size_t cell = 0; cell < rectangle_cells(&asked.tile); cell++) {
            common &= by_cell[span_cell(&cells, &asked, cell)];
        }
        arena memory = {0};
        finished_map map;
        seaheat_error error;
        assert_ok(map_finished(pieces, 12, &memory, &map, &error), error);
        assert_int_equal(finished_in(&map, &asked.tile).words[5], common);
        arena_free(&memory);
    }
}

static void random_slot_choice(uint64_t *seed, slot_choice *slots)
{
    seaheat_climatology_options settings;
    seaheat_climatology_options_init(&settings, sizeof settings);
    const seaheat_month_day days[] = {{1, 1}, {2, 13}, {2, 28}, {2, 29}, {3, 1}, {3, 16}, {12, 30}};
    const int widths[] = {0, 3, 31, 181, 359};
    settings.has_days = true;
    settings.first_day = days[random_between(seed, 0, 6)];
    settings.last_day = days[random_between(seed, 0, 6)];
    settings.smooth = widths[random_between(seed, 0, 4)];
    const calendar_kind calendars[] = {CALENDAR_STANDARD, CALENDAR_ALL_LEAP, CALENDAR_360_DAY};
    seaheat_error error;
    assert_ok(choose_slots(&settings, calendars[random_between(seed, 0, 2)], slots, &error), error);
}

/* `held` has the slot that each row holds. */
static void assert_held(const slot_choice *slots, const batch_list *list, const int *held,
                        int centre, int width)
{
    for (int i = centre - width / 2; i <= centre + width / 2; i++) {
        const int index = wrap_slot(&slots->table, i);
        assert_int_equal(held[list->rows[index]], index);
    }
}

static void no_row_is_reused_while_a_slot_needs_it(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 500; trial++) {
        slot_choice slots;
        batch_list list;
        random_slot_choice(&seed, &slots);
        make_batches(&slots, (int)random_between(&seed, 1, 70), &list);
        int held[MAX_SLOTS];
        for (int row = 0; row < MAX_SLOTS; row++) {
            held[row] = -1;
        }
        int written = 0;
        for (const batch *next = list.batches; next < list.batches + list.count; next++) {
            for (int i = next->first_slot; i < next->first_slot + next->pools; i++) {
                held[list.rows[i]] = i;
            }
            if (next->completes_leap_day) {
                held[list.rows[slots.table.leap_day]] = slots.table.leap_day;
                assert_held(&slots, &list, held, slots.table.leap_day, 3);
            }
            for (int i = 0; i < next->ready_count; i++) {
                assert_held(&slots, &list, held, slots.written_index[list.ready[written++]],
                            slots.smoothing);
            }
        }
        assert_int_equal(written, slots.written_count);
    }
}

static void the_batches_that_serve_a_slot_are_enough_for_it(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 3000; trial++) {
        slot_choice slots;
        batch_list list;
        result_set served[MAX_SLOTS] = {{{0}}};
        random_slot_choice(&seed, &slots);
        make_batches(&slots, (int)random_between(&seed, 1, 70), &list);
        list_served(&slots, &list, served);
        const int written = (int)random_between(&seed, 0, (size_t)slots.written_count - 1);
        int held[MAX_SLOTS];
        memset(held, -1, sizeof held);
        int times_ready = 0;
        for (int number = 0; number < list.count; number++) {
            const batch *next = &list.batches[number];
            if (!has_result(&served[number], written)) {
                continue;
            }
            for (int i = next->first_slot; i < next->first_slot + next->pools; i++) {
                held[list.rows[i]] = i;
            }
            const int leap_day = slots.table.leap_day;
            if (next->completes_leap_day) {
                const bool has_both = held[list.rows[leap_day - 1]] == leap_day - 1 &&
                                      held[list.rows[leap_day + 1]] == leap_day + 1;
                held[list.rows[leap_day]] = has_both ? leap_day : -1;
            }
            for (int i = next->first_ready; i < next->first_ready + next->ready_count; i++) {
                if (list.ready[i] == written) {
                    assert_held(&slots, &list, held, slots.written_index[written], slots.smoothing);
                    times_ready++;
                }
            }
        }
        assert_int_equal(times_ready, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_the_selection_once_and_follow_blocks),
        cmocka_unit_test(an_area_is_finished_where_all_its_cells_are),
        cmocka_unit_test(no_row_is_reused_while_a_slot_needs_it),
        cmocka_unit_test(the_batches_that_serve_a_slot_are_enough_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
