#include "backend/cpu/rungs.h"

#include "base/numbers.h"

#define MOST_RUNGS 10
_Static_assert(2 * SEAHEAT_MAX_HALF_WINDOW + 1 < 1 << MOST_RUNGS, "each rung halves the window");

/* A rung has at most three merges for two runs, and half as many runs as the one below. */
#define MOST_MERGES_PER_COLUMN 3

/* The entries of some columns' list that are kept, counted from 0. */
typedef struct {
    int first;
    int end;
} slice;

typedef struct {
    int from;
    int to;
} merging;

/* A run is the list of 1, 2, 4... neighbouring columns, as the rungs go up. Windows 2j and 2j + 1
 * share a core: the first adds the run before it, and the second the run after it. Runs 2j + 1 and
 * 2j + 2 make run j of the next rung, whose window is that core, or all of it but the last run. */
typedef struct {
    int window;         /* in runs */
    merging pairing;    /* of the runs below to one of this rung */
    merging widening;   /* of the next rung's window to a core, where this one's is even */
    merging completing; /* of a core to a window */
    int room;           /* for each of its lists */
    int lists; /* the core, the window, the odd runs, and a ring in which the even ones wait */
} rung;

enum {
    CORE,
    WINDOW,
    ODD_RUN,
    EVEN_RUNS
};

typedef struct {
    const ladder *side;
    int count;
    rung rungs[MOST_RUNGS];
    int entries;
    int piece_room;
    double exchanges;
    ladder_merge *next_merge;
} climb;

/* Each sample of the pool's other columns can move an entry down by one place. A single column is
 * sorted where it lies, and so keeps its top. */
static slice slice_of(const ladder *side, int columns)
{
    const int others = (side->window - columns) * side->years;
    return (slice){columns > 1 ? greater(side->skipped - others, 0) : 0,
                   lesser(side->depth, columns * side->years)};
}

/* Counts its exchanges as made once in `period` columns. */
static merging merging_of(climb *self, int from, int to, int period)
{
    const int count = to - from;
    self->exchanges += (count * log2(count) / 2 + from + to / 2.0) / period;
    /* Lists that are somewhat shorter than usual are merged faster as if they were not. */
    const bool is_near_usual =
        self->side->skipped == 0 && self->side->depth <= USUAL_DEPTH && to > 2 * USUAL_DEPTH / 3;
    return (merging){from, is_near_usual ? USUAL_DEPTH : to};
}

static merging merging_columns(climb *self, int first_columns, int second_columns, int period)
{
    const slice both = slice_of(self->side, first_columns + second_columns);
    const int dropped =
        slice_of(self->side, first_columns).first + slice_of(self->side, second_columns).first;
    return merging_of(self, both.first - dropped, both.end - dropped, period);
}

static void add_rungs(climb *self, int window, int run_columns)
{
    rung *added = &self->rungs[self->count++];
    const int core_columns = (window - 1) * run_columns;
    *added = (rung){.window = window};
    if (run_columns > 1) {
        added->pairing = merging_columns(self, run_columns / 2, run_columns / 2, run_columns);
    }
    if (window > 1 || run_columns == 1) {
        added->completing = merging_columns(self, core_columns, run_columns, run_columns);
    }
    if (window > 2 && window % 2 == 0) {
        added->widening =
            merging_columns(self, core_columns - run_columns, run_columns, 2 * run_columns);
    }
    if (window > 2) {
        add_rungs(self, (window - 1) / 2, 2 * run_columns);
    }
}

static int piece_count(const ladder *side)
{
    return (int)divide_up((size_t)side->years, USUAL_YEARS);
}

double merging_exchanges(const ladder *side)
{
    climb counted = {.side = side};
    add_rungs(&counted, side->window, 1);
    return counted.exchanges + side->years * log2(piece_count(side)) * log2(side->years) / 2;
}

static int farthest_entry(const rung *level)
{
    return greater(level->pairing.to, greater(level->widening.to, level->completing.to));
}

/* A rung's lists are read by its own merges, and by those of its two neighbours. */
static void place_lists(climb *self)
{
    for (int height = 0; height < self->count; height++) {
        rung *level = &self->rungs[height];
        int read = greater(farthest_entry(level), USUAL_DEPTH);
        read = greater(read, height > 0 ? farthest_entry(level - 1) : 0);
        read = greater(read, height + 1 < self->count ? level[1].pairing.to : 0);
        level->room = read + greater(level->pairing.from,
                                     greater(level->widening.from, level->completing.from));
        level->lists = self->entries;
        self->entries += level->room * (EVEN_RUNS + (level->window + 1) / 2);
    }
}

static int room_of(const rung *level, int list)
{
    return level->lists + list * level->room;
}

static int room_of_run(const rung *level, int number)
{
    return room_of(level,
                   number % 2 ? ODD_RUN : EVEN_RUNS + number / 2 % ((level->window + 1) / 2));
}

static int run_of(const rung *level, int number)
{
    return room_of_run(level, number) + level->pairing.from;
}

static void add_merge(climb *self, merging shape, int first, int second, int output)
{
    *self->next_merge++ = (ladder_merge){{first, second}, output, shape.from, shape.to};
}

/* Adds the merges that a new run allows, but for the one of the window that it ends, which it
 * gives. Returns whether it ends any. */
static bool take_run(climb *self, int height, int number, ladder_merge *last)
{
    const rung *level = &self->rungs[height];
    const rung *next = level + 1;
    const int newest = run_of(level, number);
    if (level->window > 2 && number > 0 && number % 2 == 0) {
        add_merge(self, next->pairing, run_of(level, number - 1), newest,
                  room_of_run(next, number / 2 - 1));
        if (take_run(self, height + 1, number / 2 - 1, last) && next->window > 1) {
            *self->next_merge++ = *last;
        }
    }
    const int first = number - (level->window - 1);
    if (first < 0) {
        return false;
    }
    int core = room_of(level, CORE) + level->widening.from; /* of a single run, it is empty */
    int outer = newest;
    if (level->window == 2) {
        core = run_of(level, first);
    } else if (level->window > 2) {
        const int shared = next->window == 1 ? run_of(next, first / 2)
                                             : room_of(next, WINDOW) + next->completing.from;
        if (level->window % 2 == 1) {
            core = shared;
        } else if (first % 2 == 0) {
            add_merge(self, level->widening, shared, newest, room_of(level, CORE));
        }
        outer = first % 2 == 0 ? run_of(level, first) : newest;
    }
    *last = (ladder_merge){
        {core, outer}, room_of(level, WINDOW), level->completing.from, level->completing.to};
    return true;
}

/* Merges `count` of a column's pieces, from `first` on, at `output`. The lists between have
 * rooms after the pieces: one for each pair of neighbours, where two halves meet. */
static void merge_pieces(climb *self, int pieces, int first, int count, int output)
{
    const int halves[3] = {first, first + (count + 1) / 2, first + count};
    int inputs[2];
    for (int i = 0; i < 2; i++) {
        const int length = halves[i + 1] - halves[i];
        inputs[i] = pieces + halves[i] * self->piece_room;
        if (length > 1) {
            inputs[i] = pieces +
                        (piece_count(self->side) + halves[i] + (length - 1) / 2) * self->piece_room;
            merge_pieces(self, pieces, halves[i], length, inputs[i]);
        }
    }
    const int years = lesser(count * USUAL_YEARS, self->side->years - first * USUAL_YEARS);
    add_merge(self, merging_of(self, 0, lesser(years, self->side->depth), 1), inputs[0], inputs[1],
              output);
}

seaheat_status list_steps(ladder *side, arena *memory, seaheat_error *error)
{
    const int columns = MOST_POOLS + side->window - 1;
    const int pieces = piece_count(side);
    climb self = {.side = side,
                  .piece_room = greater(lesser(side->years, side->depth), USUAL_DEPTH)};
    ladder_step *steps;
    TRY(ALLOCATE(memory, steps, columns, error));
    TRY(ALLOCATE(memory, self.next_merge, (size_t)columns * (MOST_MERGES_PER_COLUMN + pieces),
                 error));
    add_rungs(&self, side->window, 1);
    place_lists(&self);
    side->steps = steps;
    side->merges = self.next_merge;
    for (int number = 0; number < columns; number++) {
        const ladder_merge *first = self.next_merge;
        const int run = run_of(&self.rungs[0], number);
        steps[number].pieces = pieces > 1 ? self.entries : run;
        if (pieces > 1) {
            merge_pieces(&self, self.entries, 0, pieces, run);
        }
        take_run(&self, 0, number, &steps[number].pool);
        steps[number].merge_count = (int)(self.next_merge - first);
    }
    const slice core = slice_of(side, side->window - 1);
    side->half_counts[0] = core.end - core.first;
    side->half_counts[1] = slice_of(side, 1).end;
    side->dropped = core.first;
    side->piece_room = self.piece_room;
    side->entries = self.entries + (pieces > 1 ? (2 * pieces - 1) * self.piece_room : 0);
    return SEAHEAT_OK;
}
