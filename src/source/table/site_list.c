#include "source/table/site_list.h"

#include <sys/stat.h>

#include "base/words.h"
#include "cf/variables.h"
#include "source/table/numbers.h"
#include "source/table/titles.h"

enum {
    MOST_LEADING_ROWS = 100 /* of remarks, before the titles */
};

typedef struct {
    row titles;
    int name;
    int longitude;
    int latitude;
} site_columns;

static int column_called(const row *titles, const char *name)
{
    for (int i = 0; i < titles->count; i++) {
        if (is_one_of(name_in(titles->fields[i]).text, (const char *[]){name, NULL})) {
            return i;
        }
    }
    return NO_COLUMN;
}

static int name_column(const row *titles)
{
    int found = column_called(titles, "name");
    found = found != NO_COLUMN ? found : named_column(titles, COLUMN_STATION);
    return found != NO_COLUMN ? found : column_called(titles, "id");
}

/* Leaves the sheet after them. `titles` has no fields unless they are found. */
static seaheat_status seek_titles(sheet *source, char separator, site_columns *found,
                                  seaheat_error *error)
{
    sheet_restart(source, separator);
    for (int i = 0; i < MOST_LEADING_ROWS; i++) {
        row next;
        TRY(sheet_next(source, &next, error));
        found->longitude = named_column(&next, COLUMN_LONGITUDE);
        found->latitude = named_column(&next, COLUMN_LATITUDE);
        if (found->longitude != NO_COLUMN && found->latitude != NO_COLUMN) {
            found->name = name_column(&next);
            return copy_row(&next, &source->scratch, &found->titles, error);
        }
    }
    return SEAHEAT_OK;
}

static seaheat_status find_columns(sheet *source, site_columns *found, seaheat_error *error)
{
    seaheat_status status = SEAHEAT_OK;
    for (const char *separator = ",;\t| "; *separator && found->titles.count == 0; separator++) {
        /* With the wrong one, quotes may seem to be left open. */
        const seaheat_status own = seek_titles(source, *separator, found, error);
        status = own != SEAHEAT_OK || found->titles.count > 0 ? own : status;
    }
    TRY(status);
    if (found->titles.count == 0 || found->name == NO_COLUMN) {
        return FAIL(
            error, SEAHEAT_ERROR_INPUT,
            "%s: has no %s; a table of sites starts with the titles name,lon,lat", source->path,
            found->titles.count == 0 ? "columns of longitude and latitude" : "column of names");
    }
    const char *longitude = found->titles.fields[found->longitude];
    const char *latitude = found->titles.fields[found->latitude];
    if (has_word(longitude, "w west") || has_word(latitude, "s south")) {
        return FAIL_AT(
            error, source->path, found->titles.line,
            "has \"%s\" and \"%s\"; give degrees east and north, negative to the west and "
            "south",
            longitude, latitude);
    }
    return SEAHEAT_OK;
}

static seaheat_status read_degrees(const sheet *source, const site_columns *columns,
                                   const row *next, int column, double *degrees,
                                   seaheat_error *error)
{
    const int limit = column == columns->latitude ? 90 : 360;
    *degrees = number_in(field_at(next, column));
    if (fabs(*degrees) <= limit) {
        return SEAHEAT_OK;
    }
    return FAIL_AT(error, source->path, next->line,
                   "\"%s\" is \"%.60s\", but must be a number of degrees from -%d to %d",
                   columns->titles.fields[column], field_at(next, column), limit, limit);
}

static seaheat_status add_site(const sheet *source, const site_columns *columns, const row *next,
                               site_list *sites, seaheat_error *error)
{
    for (int i = columns->titles.count; i < next->count; i++) {
        if (*next->fields[i]) {
            return FAIL_AT(error, source->path, next->line,
                           "has more fields than the %d titles; put quotes around one that holds "
                           "the separator",
                           columns->titles.count);
        }
    }
    const char *name = field_at(next, columns->name);
    if (!*name) {
        return FAIL_AT(error, source->path, next->line, "the site has no name; give it one");
    }
    position place;
    size_t count = sites->names.count;
    TRY(read_degrees(source, columns, next, columns->longitude, &place.longitude, error));
    TRY(read_degrees(source, columns, next, columns->latitude, &place.latitude, error));
    TRY(APPEND(sites->names.memory, sites->places, count, place, error));
    return add_name(&sites->names, name, error);
}

static seaheat_status read_rows(sheet *source, void *sites, seaheat_error *error)
{
    site_columns columns = {0};
    TRY(find_columns(source, &columns, error));
    while (true) {
        row next;
        TRY(sheet_next(source, &next, error));
        if (next.count == 0) {
            return SEAHEAT_OK;
        }
        TRY(add_site(source, &columns, &next, sites, error));
    }
}

seaheat_status read_site_list(const char *path, arena *memory, site_list *sites,
                              seaheat_error *error)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: is a folder, a device or a pipe; save the sites as a file", path);
    }
    *sites = (site_list){.names = {path, "site", .memory = memory}};
    TRY(with_sheet(path, read_rows, sites, error));
    if (sites->names.count == 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no site below its titles", path);
    }
    return check_names(&sites->names, error);
}
