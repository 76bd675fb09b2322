#include "pass/curves/batches.h"

#include "kernel/slab.h"

_Static_assert(MAX_SLOTS <= MOST_POOLS, "a back end takes any batch as one slab");

/* For each slot, the batch that computes it and the last that uses it; -1 for none. */
typedef struct {
    int computed[MAX_SLOTS];
    int last_used[MAX_SLOTS];
} lifetimes;

static int later(int a, int b)
{
    return a > b ? a : b;
}

static void cut_runs(const slot_choice *slots, int most_pools, batch_list *list, lifetimes *life)
{
    for (const slot_run *run = slots->runs; run < slots->runs + slots->run_count; run++) {
        for (int done = 0; done < run->pools; done += most_pools) {
            const int pools = run->pools - done < most_pools ? run->pools - done : most_pools;
            for (int i = run->first_slot + done; i < run->first_slot + done + pools; i++) {
                life->computed[i] = life->last_used[i] = list->count;
            }
            list->most_pools = later(list->most_pools, pools);
            list->batches[list->count++] = (batch){
                .first_slot = run->first_slot + done,
                .pools = pools,
                .first_column = run->first_column + done,
            };
        }
    }
}

/* Returns the batch after which the `width` slots around `centre` are all there. */
static int use_around(const slot_table *table, int centre, int width, lifetimes *life)
{
    int ready = 0;
    for (int i = centre - width / 2; i <= centre + width / 2; i++) {
        ready = later(ready, life->computed[wrap_slot(table, i)]);
    }
    for (int i = centre - width / 2; i <= centre + width / 2; i++) {
        int *last_used = &life->last_used[wrap_slot(table, i)];
        *last_used = later(*last_used, ready);
    }
    return ready;
}

static void list_ready(const slot_choice *slots, batch_list *list, lifetimes *life)
{
    int ready_after[MAX_SLOTS];
    for (int i = 0; i < slots->written_count; i++) {
        ready_after[i] = use_around(&slots->table, slots->written_index[i], slots->smoothing, life);
    }
    int count = 0;
    for (int number = 0; number < list->count; number++) {
        list->batches[number].first_ready = count;
        for (int i = 0; i < slots->written_count; i++) {
            if (ready_after[i] == number) {
                list->ready[count++] = i;
            }
        }
        list->batches[number].ready_count = count - list->batches[number].first_ready;
    }
}

static void assign_rows(const slot_table *table, batch_list *list, const lifetimes *life)
{
    int taken_until[MAX_SLOTS] = {0};
    for (int number = 0; number < list->count; number++) {
        int row = 0;
        for (int i = 0; i < table->count; i++) {
            if (life->computed[i] != number) {
                continue;
            }
            while (row < list->row_count && taken_until[row] >= number) {
                row++;
            }
            list->rows[i] = row;
            list->row_count = later(list->row_count, row + 1);
            taken_until[row] = life->last_used[i];
        }
    }
}

void make_batches(const slot_choice *slots, int most_pools, batch_list *result)
{
    *result = (batch_list){0};
    lifetimes life;
    for (int i = 0; i < MAX_SLOTS; i++) {
        life.computed[i] = life.last_used[i] = -1;
    }
    cut_runs(slots, most_pools, result, &life);
    if (slots->averages_leap_day) {
        const int leap_day = slots->table.leap_day;
        life.computed[leap_day] = use_around(&slots->table, leap_day, 3, &life);
        result->batches[life.computed[leap_day]].completes_leap_day = true;
    }
    list_ready(slots, result, &life);
    assign_rows(&slots->table, result, &life);
}

_Static_assert(MAX_SLOTS <= 64 * RESULT_WORDS, "a set of results holds every slot");

void list_served(const slot_choice *slots, const batch_list *list, result_set *served)
{
    const slot_table *table = &slots->table;
    int batch_of[MAX_SLOTS] = {0};
    for (int number = 0; number < list->count; number++) {
        for (int i = 0; i < list->batches[number].pools; i++) {
            batch_of[list->batches[number].first_slot + i] = number;
        }
    }
    for (int written = 0; written < slots->written_count; written++) {
        const int centre = slots->written_index[written];
        for (int i = centre - slots->smoothing / 2; i <= centre + slots->smoothing / 2; i++) {
            const int used = wrap_slot(table, i);
            const int reach = slots->averages_leap_day && used == table->leap_day;
            add_result(&served[batch_of[used - reach]], written);
            add_result(&served[batch_of[used + reach]], written);
        }
    }
}
