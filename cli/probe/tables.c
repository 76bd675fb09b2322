#include "probe/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "probe/findings.h"

enum {
    MAX_COLUMNS = 10 /* a list with more is printed as blocks */
};

typedef struct {
    const char *ending;
    const char *heading; /* what the ending becomes in a heading */
    double step;
    const char *units[6];
    double factor; /* to the first of them */
} quantity;

static const quantity quantities[] = {
    {"bytes_per_second", "rate", 1000, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s"}, 1},
    {"_per_second", "", 1000, {"/s", "k/s", "M/s", "G/s", "T/s"}, 1},
    {"_bytes", "", 1024, {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"}, 1},
    {"_seconds", "", 1000, {"ns", "us", "ms", "s"}, 1e9},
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
    const int length = (int)(strlen(name) - (kind ? strlen(kind->ending) : 0));
    char *heading = allocate_text("%.*s%s", length, name, kind ? kind->heading : "");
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

static void write_value(FILE *stream, const seaheat_finding *value)
{
    if (value->kind == SEAHEAT_FINDING_TEXT) {
        fputs(value->text, stream);
    } else if (value->kind == SEAHEAT_FINDING_NUMBER) {
        write_number(stream, value->name ? value->name : "", value->number);
    } else if (!value->first) {
        fputc('-', stream);
    }
    for (const seaheat_finding *part = value->first; part; part = part->next) {
        write_value(stream, part);
        fputs(!part->next ? "" : value->kind == SEAHEAT_FINDING_LIST ? ", " : " ", stream);
    }
}

static void print_line(const char *indent, const seaheat_finding *value)
{
    char *heading = make_heading(value->name);
    printf("%s%-*s ", indent, 20 - (int)strlen(indent), heading);
    write_value(stdout, value);
    putchar('\n');
    free(heading);
}

static void print_block(const seaheat_finding *group)
{
    for (const seaheat_finding *member = group->first; member; member = member->next) {
        print_line("  ", member);
    }
}

/* A row's reason is no column, but a line below it. */
typedef struct {
    const char *names[MAX_COLUMNS];
    int widths[MAX_COLUMNS];
    int count;
} columns;

/* The heading, where `row` is NULL. */
static char *make_cell(const char *name, const seaheat_finding *row)
{
    if (!row) {
        return make_heading(name);
    }
    char *text = NULL;
    size_t length = 0;
    FILE *stream = allocated(open_memstream(&text, &length));
    const seaheat_finding *value = member_of(row, name);
    if (value) {
        write_value(stream, value);
    }
    fclose(stream);
    return allocated(text);
}

/* A name that earlier rows lack goes after the one that it follows in its own row. */
static bool add_columns(columns *table, const seaheat_finding *row)
{
    int place = 0;
    for (const seaheat_finding *member = row->first; member; member = member->next) {
        int found = 0;
        while (found < table->count && strcmp(table->names[found], member->name) != 0) {
            found++;
        }
        if (found < table->count) {
            place = found + 1;
        } else if (strcmp(member->name, "reason") != 0) {
            if (table->count == MAX_COLUMNS) {
                return false;
            }
            memmove(&table->names[place + 1], &table->names[place],
                    (size_t)(table->count++ - place) * sizeof *table->names);
            table->names[place++] = member->name;
        }
    }
    return true;
}

static void widen_columns(columns *table, const seaheat_finding *row)
{
    for (int i = 0; i < table->count; i++) {
        char *text = make_cell(table->names[i], row);
        const int width = (int)strlen(text);
        table->widths[i] = width > table->widths[i] ? width : table->widths[i];
        free(text);
    }
}

static void print_row(const columns *table, const seaheat_finding *row)
{
    int gap = 0;
    for (int i = 0; i < table->count; i++) {
        char *text = make_cell(table->names[i], row);
        gap += 2;
        if (*text) {
            printf("%*s%s", gap, "", text);
            gap = 0;
        }
        gap += table->widths[i] - (int)strlen(text);
        free(text);
    }
    putchar('\n');
    const seaheat_finding *reason = row ? member_of(row, "reason") : NULL;
    if (reason) {
        printf("      %s\n", reason->text);
    }
}

static void print_table(columns *table, const seaheat_finding *rows)
{
    widen_columns(table, NULL);
    for (const seaheat_finding *row = rows; row; row = row->next) {
        widen_columns(table, row);
    }
    print_row(table, NULL);
    for (const seaheat_finding *row = rows; row; row = row->next) {
        print_row(table, row);
    }
}

static void print_list(const seaheat_finding *rows)
{
    columns table = {.count = 0};
    bool fits = true;
    for (const seaheat_finding *row = rows; row && fits; row = row->next) {
        fits = add_columns(&table, row);
    }
    if (fits && table.count > 1) {
        print_table(&table, rows);
        return;
    }
    fputs(rows ? "" : "  none\n", stdout);
    for (const seaheat_finding *row = rows; row; row = row->next) {
        print_block(row);
        fputs(row->next ? "\n" : "", stdout);
    }
}

void print_finding(const seaheat_finding *finding)
{
    if (finding->kind != SEAHEAT_FINDING_GROUP && finding->kind != SEAHEAT_FINDING_LIST) {
        print_line("", finding);
        return;
    }
    char *heading = make_heading(finding->name);
    printf("\n%s\n", heading);
    free(heading);
    if (finding->kind == SEAHEAT_FINDING_GROUP) {
        print_block(finding);
    } else {
        print_list(finding->first);
    }
}
