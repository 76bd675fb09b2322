/* Names of several words, in a table that spaces part. */
#include <string.h>

#include "base/numbers.h"
#include "source/table/dates.h"
#include "source/table/heading.h"

/* Whether a word belongs to the name before it. Both lie where they did in the line. */
typedef bool (*joining_rule)(const char *name, const char *word);

static bool is_in_brackets(const char *name, const char *word)
{
    const char *opening = strpbrk(name, "([");
    return (*word && strchr("([", *word)) || (opening && !strpbrk(opening, ")]"));
}

static bool is_unit(const char *name, const char *word)
{
    return strlen(word) > 1 && scale_of(word) != SCALE_NONE && scale_in(name) == SCALE_NONE;
}

/* The data's dates and clocks make one field. */
static bool is_clock_after_date(const char *name, const char *word)
{
    return names_a_date(name) && !strchr(name_in(name).text, ' ') &&
           (names_a_date(word) || is_named_as(word, COLUMN_HOUR));
}

static bool is_close(const char *name, const char *word)
{
    return word == name + strlen(name) + 1;
}

/* Leaves the words as they are unless that gives as many as the columns. */
static seaheat_status join_words(row *words, int columns, arena *memory, seaheat_error *error)
{
    static const joining_rule rules[] = {is_in_brackets, is_unit, is_clock_after_date, is_close};
    row copy;
    TRY(copy_row(words, memory, &copy, error));
    char **names = (char **)copy.fields;
    int left = copy.count;
    for (const joining_rule *joins = rules; joins < rules + COUNT_OF(rules) && left > columns;
         joins++) {
        int kept = 0;
        for (int i = 1; i < left; i++) {
            if ((*joins)(names[kept], names[i])) {
                char *end = names[kept] + strlen(names[kept]);
                memset(end, ' ', (size_t)(names[i] - end));
            } else {
                names[++kept] = names[i];
            }
        }
        left = kept + 1;
    }
    if (left == columns) {
        *words = (row){copy.fields, left, words->line};
    }
    return SEAHEAT_OK;
}

static void drop_comment_mark(row *words, int columns)
{
    if (words->count > columns && is_comment(words) && strlen(words->fields[0]) == 1) {
        *words = (row){words->fields + 1, words->count - 1, words->line};
    }
}

/* That of all the temperatures among the words, or SCALE_NONE. */
static temperature_scale common_scale(const row *words)
{
    temperature_scale common = SCALE_NONE;
    for (int i = 0; i < words->count; i++) {
        const temperature_scale scale = scale_of(words->fields[i]);
        if (scale != SCALE_NONE && common != SCALE_NONE && scale != common) {
            return SCALE_NONE;
        }
        common = scale != SCALE_NONE ? scale : common;
    }
    return common;
}

seaheat_status fit_spaced_names(heading *top, int columns, arena *memory, seaheat_error *error)
{
    drop_comment_mark(&top->names, columns);
    TRY(join_words(&top->names, columns, memory, error));
    drop_comment_mark(&top->units, columns);
    if (top->units.count != columns) {
        top->scale = common_scale(&top->units);
        top->units.count = 0;
    }
    return SEAHEAT_OK;
}
