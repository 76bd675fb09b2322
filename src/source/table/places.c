/* Holding the rows of all files to one place, one quantity and one unit. */
#include <math.h>
#include <string.h>

#include "source/table/entries.h"
#include "source/table/numbers.h"

/* A moored buoy swings about its anchor, and the tide moves the surface above a logger. */
static const double swing_degrees = 0.05;
static const double tide_metres = 5;

void note_witness(witness *first, const char *path, const row *where, const char *text)
{
    if (first->line == 0) {
        *first = (witness){path, where->line, short_print("%s", text)};
    }
}

double place_number(const places *self, column_role role)
{
    return number_in(self->firsts[role].field.text);
}

static seaheat_status refuse_change(const char *title, const witness *first, const witness *other,
                                    seaheat_error *error)
{
    const bool is_same_file = first->path == other->path;
    return FAIL_AT(error, other->path, other->line,
                   "\"%s\" is %.60s, but %.60s in line %zu%s%s; keep the rows of one place and one "
                   "quantity or, if they are one series, remove that column",
                   title, other->field.text, first->field.text, first->line,
                   is_same_file ? "" : " of ", is_same_file ? "" : first->path);
}

static bool is_near_first(places *self, column_role role, const witness *other)
{
    const double change = number_in(other->field.text) - place_number(self, role);
    if (role == COLUMN_DEPTH && change != 0) {
        /* Depths that were chosen are round numbers apart. */
        self->depth_is_measured |= fabs(remainder(change, 0.5)) > 1e-6;
        self->other_depth = self->other_depth.line ? self->other_depth : *other;
        return fabs(change) <= tide_metres;
    }
    return role <= COLUMN_LONGITUDE ? fabs(remainder(change, 360)) <= swing_degrees : change == 0;
}

seaheat_status check_place(places *self, const char *path, const heading *top, const row *next,
                           seaheat_error *error)
{
    for (column_role role = COLUMN_LATITUDE; role <= COLUMN_UNITS; role++) {
        const char *text = field_at(next, top->named[role]);
        witness *first = &self->firsts[role];
        if (means_missing(text)) {
            continue;
        }
        if (role == COLUMN_UNITS && first->path != path) {
            first->line = 0; /* each file may have its own */
        }
        note_witness(first, path, next, text);
        if (strncasecmp(first->field.text, text, sizeof first->field.text - 1) == 0) {
            continue;
        }
        const witness other = {path, next->line, short_print("%s", text)};
        if (!is_near_first(self, role, &other)) {
            return refuse_change(top->names.fields[top->named[role]], first, &other, error);
        }
    }
    return SEAHEAT_OK;
}

seaheat_status check_depth(const places *self, seaheat_error *error)
{
    if (self->other_depth.line == 0 || self->depth_is_measured) {
        return SEAHEAT_OK;
    }
    return refuse_change("depth", &self->firsts[COLUMN_DEPTH], &self->other_depth, error);
}
