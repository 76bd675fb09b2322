#include "tables.h"

#include <stdlib.h>
#include <string.h>

#include "../console.h"

enum {
    MAX_COLUMNS = 10 /* a list with more is printed as blocks */
};

typedef struct {
    const char *ending;
    const char *heading; /* in place of a name that is nothing else */
    double step;
    const char *units[6];
    double factor; /* to the first of them */
} quantity;

static const quantity quantities[] = {
    {"bytes_per_second", "rate", 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"}, 1},
    {"per_second", "rate", 1000, {"/s", "k/s", "M/s", "G/s", "T/s"}, 1},
    {"bytes", "size", 1024, {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"}, 1},
    {"seconds", "time", 1000, {"ns", "us", "ms", "s"}, 1e9},
    {"share", "share", 1, {"%"}, 100},
};

/* NULL for a plain number or text. */
static const quantity *quantity_of(const char *name)
{
    for (size_t i = 0; i < sizeof quantities / sizeof quantities[0]; i++) {
        const size_t length = strlen(quantities[i].ending);
        if (strlen(name) >= length &&
            strcmp(name + strlen(name) - length, quantities[i].ending) == 0) {
            return &quantities[i];
        }
    }
    return NULL;
}

static char *make_heading(const char *name)
{
    const quantity *kind = quantity_of(name);
    const int length = (int)strlen(name) - (kind ? (int)strlen(kind->ending) + 1 : 0);
    char *heading = kind && length < 0 ? allocate_text("%s", kind->heading)
                                       : allocate_text("%.*s", length, name);
    for (char *gap = strchr(heading, '_'); gap; gap = strchr(gap, '_')) {
        *gap = ' ';
    }
    return heading;
}

static void write_number(FILE *stream, const char *name, double number)
{
    const quantity *kind = quantity_of(name);
    if (!kind) {
        fprintf(stream, "%.15g", number);
        return;
    }
    const size_t unit_count = sizeof kind->units / sizeof kind->units[0];
    size_t unit = 0;
    for (number *= kind->factor;
         number >= kind->step && unit + 1 < unit_count && kind->units[unit + 1]; unit++) {
        number /= kind->step;
    }
    fprintf(stream, number < 999.5 ? "%.3g %s" : "%.0f %s", number, kind->units[unit]);
}

static void write_value(FILE *stream, const char *name, json_t *value)
{
    if (json_is_string(value)) {
        fputs(json_string_value(value), stream);
    } else if (json_is_number(value)) {
        write_number(stream, name, json_number_value(value));
    } else if (json_is_array(value) && json_array_size(value) == 0) {
        fputc('-', stream);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i > 0 ? ", " : "", stream);
        write_value(stream, name, json_array_get(value, i));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        fputs(at == json_object_iter(value) ? "" : " ", stream);
        write_value(stream, json_object_iter_key(at), json_object_iter_value(at));
    }
}

static char *make_cell(const char *name, json_t *value)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&text, &length));
    write_value(stream, name, value);
    fclose(stream);
    return allocated(text);
}

static void print_line(const char *indent, const char *name, json_t *value)
{
    char *heading = make_heading(name);
    printf("%s%-*s ", indent, 20 - (int)strlen(indent), heading);
    write_value(stdout, name, value);
    putchar('\n');
    free(heading);
}

static void print_block(json_t *group)
{
    for (void *at = json_object_iter(group); at; at = json_object_iter_next(group, at)) {
        print_line("  ", json_object_iter_key(at), json_object_iter_value(at));
    }
}

typedef struct {
    const char *names[MAX_COLUMNS];
    int widths[MAX_COLUMNS];
    int count;
} columns;

/* The heading, where `row` is NULL. */
static char *column_text(const columns *table, int column, json_t *row)
{
    const char *name = table->names[column];
    return row ? make_cell(name, json_object_get(row, name)) : make_heading(name);
}

/* A name that earlier rows lack goes after the one that it follows in its own row. */
static bool add_columns(columns *table, json_t *row)
{
    int place = 0;
    for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
        const char *name = json_object_iter_key(at);
        int found = 0;
        while (found < table->count && strcmp(table->names[found], name) != 0) {
            found++;
        }
        if (found < table->count) {
            place = found + 1;
        } else if (strcmp(name, "reason") != 0) {
            if (table->count == MAX_COLUMNS) {
                return false;
            }
            memmove(&table->names[place + 1], &table->names[place],
                    (size_t)(table->count++ - place) * sizeof *table->names);
            table->names[place++] = name;
        }
    }
    return true;
}

static void widen_columns(columns *table, json_t *row)
{
    for (int i = 0; i < table->count; i++) {
        char *text = column_text(table, i, row);
        const int width = (int)strlen(text);
        table->widths[i] = width > table->widths[i] ? width : table->widths[i];
        free(text);
    }
}

static void print_row(const columns *table, json_t *row)
{
    int gap = 0;
    for (int i = 0; i < table->count; i++) {
        char *text = column_text(table, i, row);
        gap += 2;
        if (*text) {
            printf("%*s%s", gap, "", text);
            gap = 0;
        }
        gap += table->widths[i] - (int)strlen(text);
        free(text);
    }
    putchar('\n');
    const char *reason = json_string_value(json_object_get(row, "reason"));
    if (reason) {
        printf("      %s\n", reason);
    }
}

static void print_list(json_t *rows)
{
    const size_t count = json_array_size(rows);
    columns table = {.count = 0};
    bool fits = true;
    for (size_t i = 0; i < count && fits; i++) {
        fits = add_columns(&table, json_array_get(rows, i));
    }
    if (count == 0) {
        puts("  none");
    } else if (fits) {
        widen_columns(&table, NULL);
        for (size_t i = 0; i < count; i++) {
            widen_columns(&table, json_array_get(rows, i));
        }
        print_row(&table, NULL);
    }
    for (size_t i = 0; i < count; i++) {
        if (fits) {
            print_row(&table, json_array_get(rows, i));
        } else {
            fputs(i > 0 ? "\n" : "", stdout);
            print_block(json_array_get(rows, i));
        }
    }
}

void print_findings(json_t *findings)
{
    for (void *at = json_object_iter(findings); at; at = json_object_iter_next(findings, at)) {
        const char *name = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        if (!json_is_object(value) && !json_is_array(value)) {
            print_line("", name, value);
            continue;
        }
        char *heading = make_heading(name);
        printf("\n%s\n", heading);
        free(heading);
        if (json_is_object(value)) {
            print_block(value);
        } else {
            print_list(value);
        }
    }
}
