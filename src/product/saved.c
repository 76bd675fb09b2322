#include "product/saved.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/numbers.h"
#include "base/units.h"
#include "cf/open_file.h"
#include "output/csv.h"

enum {
    MOST_CACHE_BYTES = 1 << 28,
    RESERVED_DESCRIPTORS = 64
};

static const char mcc2026_mean[] = "Climmean";
static const char mcc2026_threshold[] = "P90_sst";

int saved_find_day(const saved_climatology *saved, seaheat_month_day when)
{
    for (size_t i = 0; i < saved->day_count; i++) {
        if (saved->days[i].month == when.month && saved->days[i].day == when.day) {
            return (int)i;
        }
    }
    return -1;
}

int saved_find_variable(const saved_climatology *saved, saved_kind kind, double percentile)
{
    for (size_t i = 0; i < saved->variable_count; i++) {
        const saved_variable *next = &saved->variables[i];
        /* Another program may have stored the percentile in float32. */
        if (next->kind == kind && (float)next->percentile == (float)percentile) {
            return (int)i;
        }
    }
    return -1;
}

const field *saved_field(const saved_climatology *saved, size_t which, size_t day)
{
    const size_t file = saved->layout == SEAHEAT_LAYOUT_MCC2026 ? day : 0;
    return &saved->fields[file * saved->variable_count + which];
}

size_t saved_file_count(const saved_climatology *saved)
{
    return saved->layout == SEAHEAT_LAYOUT_MCC2026 ? saved->day_count : 1;
}

input_file *saved_file(const saved_climatology *saved, size_t index)
{
    return saved_field(saved, 0, index)->array.file;
}

size_t saved_cache_bytes(const field *stored, bool is_transposed)
{
    const stored_array *array = &stored->array;
    if (!array->is_blocked) {
        return 0;
    }
    const size_t blocks = is_transposed ? divide_up(stored->shape[ROWS], array->block_rows)
                                        : divide_up(stored->shape[COLUMNS], array->block_columns);
    return size_min(blocks * array->block_bytes, MOST_CACHE_BYTES);
}

static seaheat_status read_stored(const saved_climatology *saved, array_reader *reader,
                                  size_t which, size_t day, const rectangle *area, double *values,
                                  seaheat_error *error)
{
    const size_t step = saved->layout == SEAHEAT_LAYOUT_CF ? day : 0;
    return field_read(reader, saved_field(saved, which, day), step, area, &decoding_to_doubles,
                      values, NULL, error);
}

/* Release 0.1.0 took land that is stored as 0 for sea. */
static bool may_hold_land(const saved_climatology *saved, size_t which, const double *values,
                          size_t count)
{
    enum {
        SHORTEST_YEAR = 360
    };
    if (saved->subject.is_whole || saved->subject.quantity != QUANTITY_WATER ||
        saved->day_count < SHORTEST_YEAR || saved->variables[which].kind == SAVED_SAMPLES) {
        return false;
    }
    bool has_zero = false;
    for (size_t i = 0; i < count; i++) {
        has_zero |= values[i] == 0;
    }
    return has_zero;
}

/* No water has a mean of exactly 0 both in February and in August. */
static seaheat_status drop_land(const saved_climatology *saved, array_reader *reader,
                                const rectangle *area, double *values, seaheat_error *error)
{
    enum {
        FEBRUARY = 45,
        AUGUST = 227
    };
    const size_t count = rectangle_cells(area);
    double *means = malloc(2 * count * sizeof *means);
    seaheat_status status =
        means ? read_stored(saved, reader, 0, FEBRUARY, area, means, error) : OUT_OF_MEMORY(error);
    if (status == SEAHEAT_OK) {
        status = read_stored(saved, reader, 0, AUGUST, area, means + count, error);
    }
    for (size_t i = 0; status == SEAHEAT_OK && i < count; i++) {
        if (values[i] == 0 && means[i] == 0 && means[count + i] == 0) {
            values[i] = NAN;
        }
    }
    free(means);
    return status;
}

seaheat_status saved_read(const saved_climatology *saved, array_reader *reader, size_t which,
                          size_t day, const rectangle *area, double *values, seaheat_error *error)
{
    TRY(read_stored(saved, reader, which, day, area, values, error));
    return may_hold_land(saved, which, values, rectangle_cells(area))
               ? drop_land(saved, reader, area, values, error)
               : SEAHEAT_OK;
}

static seaheat_status no_climatology(const char *path, const char *cause, seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: is not a climatology: %s; make one with seaheat climatology", path, cause);
}

static seaheat_status read_header(saved_climatology *saved, const char *path, open_file *file,
                                  seaheat_error *error)
{
    arena_free(&file->scratch);
    file->path = path;
    input_file *source = file_pool_add(saved->files, path);
    if (!source) {
        return OUT_OF_MEMORY(error);
    }
    return header_read(source, READ_DIRECTLY, &file->scratch, &file->contents, error);
}

static seaheat_status numeric_variable(const open_file *file, const char *name,
                                       const variable **found, seaheat_error *error)
{
    *found = find_variable(&file->contents, name);
    if (!*found || !stored_is_numeric((*found)->type)) {
        return no_climatology(file->path, short_print("it has no numeric \"%s\"", name).text,
                              error);
    }
    return SEAHEAT_OK;
}

static bool spans(const axis_roles *roles, const axis_roles *model)
{
    return axis_length(roles, roles->step) == axis_length(model, model->step) &&
           axis_length(roles, roles->space[ROWS]) == axis_length(model, model->space[ROWS]) &&
           axis_length(roles, roles->space[COLUMNS]) == axis_length(model, model->space[COLUMNS]) &&
           axis_length(roles, roles->level) == 1 && axis_length(roles, roles->version) == 1;
}

/* The file's roles are those of its mean. */
static seaheat_status locate_fields(saved_climatology *saved, const open_file *file, field *fields,
                                    seaheat_error *error)
{
    for (size_t i = 0; i < saved->variable_count; i++) {
        const variable *source;
        TRY(numeric_variable(file, saved->variables[i].name, &source, error));
        axis_roles roles;
        if (!match_axes(&file->roles, source, &roles) || !spans(&roles, &file->roles)) {
            const short_text cause =
                short_print("\"%s\" has not one value for each day and cell", source->name);
            return no_climatology(file->path, cause.text, error);
        }
        TRY(field_locate(&file->contents, &roles, 0, &saved->memory, &fields[i], error));
        TRY(read_rules(&file->contents, source, &fields[i].rules, error));
    }
    return SEAHEAT_OK;
}

static seaheat_status find_mean(open_file *file, const char *name, seaheat_error *error)
{
    const variable *mean;
    TRY(numeric_variable(file, name, &mean, error));
    return find_axes(&file->contents, mean, &file->roles, error);
}

/* Takes the grid and units from the first file, once the variables and days are known. */
static seaheat_status adopt_file(saved_climatology *saved, open_file *file, size_t file_count,
                                 seaheat_error *error)
{
    const char *units = attribute_text(file->roles.source, "units");
    saved->units = units ? arena_print(&saved->memory, "%s", units) : NULL;
    saved->fields = arena_array(&saved->memory, file_count * saved->variable_count, sizeof(field));
    if (!saved->fields || (units && !saved->units)) {
        return OUT_OF_MEMORY(error);
    }
    return read_grid(file, &saved->memory, &saved->cells, error);
}

/* ---- The cf layout ------------------------------------------------------------------------- */

static seaheat_status add_threshold(saved_climatology *saved, const open_file *file,
                                    const variable *source, seaheat_error *error)
{
    const attribute *percentile = find_attribute(source, "percentile");
    if (!percentile || !stored_is_numeric(percentile->type) || percentile->count != 1 ||
        !(percentile->numbers[0] >= 0 && percentile->numbers[0] <= 100)) {
        const short_text cause = short_print("\"%s\" records no percentile", source->name);
        return no_climatology(file->path, cause.text, error);
    }
    if (saved_find_variable(saved, SAVED_THRESHOLD, percentile->numbers[0]) >= 0) {
        return no_climatology(file->path, "two thresholds have the same percentile", error);
    }
    if (saved->variable_count > SEAHEAT_MAX_PERCENTILES) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has more than the limit of %d thresholds",
                    file->path, SEAHEAT_MAX_PERCENTILES);
    }
    const char *name = arena_print(&saved->memory, "%s", source->name);
    saved->variables[saved->variable_count++] =
        (saved_variable){name, SAVED_THRESHOLD, percentile->numbers[0]};
    return name ? SEAHEAT_OK : OUT_OF_MEMORY(error);
}

static int by_percentile(const void *left, const void *right)
{
    const double a = ((const saved_variable *)left)->percentile;
    const double b = ((const saved_variable *)right)->percentile;
    return (a > b) - (a < b);
}

static seaheat_status list_variables(saved_climatology *saved, const open_file *file,
                                     seaheat_error *error)
{
    const header *contents = &file->contents;
    saved->variables[saved->variable_count++] = (saved_variable){"mean", SAVED_MEAN, 0};
    const variable *main_threshold;
    TRY(numeric_variable(file, "threshold", &main_threshold, error));
    TRY(add_threshold(saved, file, main_threshold, error));

    const size_t first = saved->variable_count;
    for (size_t i = 0; i < contents->variable_count; i++) {
        if (fnmatch("threshold_p[0-9]*", contents->variables[i].name, 0) == 0) {
            TRY(add_threshold(saved, file, &contents->variables[i], error));
        }
    }
    /* A header lists its variables in no fixed order. */
    qsort(&saved->variables[first], saved->variable_count - first, sizeof *saved->variables,
          by_percentile);

    if (find_variable(contents, "samples")) {
        saved->variables[saved->variable_count++] = (saved_variable){"samples", SAVED_SAMPLES, 0};
    }
    return SEAHEAT_OK;
}

static seaheat_status read_slots(saved_climatology *saved, open_file *file, seaheat_error *error)
{
    const variable *slot;
    TRY(numeric_variable(file, "slot", &slot, error));
    const char *dimension = axis_name(&file->roles, file->roles.step);
    if (!dimension || slot->rank != 1 || strcmp(slot->dimensions[0], dimension) != 0 ||
        slot->shape[0] < 1 || slot->shape[0] > MAX_SLOTS) {
        return no_climatology(file->path, "\"slot\" does not number the days of a year", error);
    }
    const char *name = attribute_text(file->roles.time, "calendar");
    if (name && !calendar_from_name(name, &saved->calendar)) {
        return no_climatology(file->path, "its calendar is none that CF knows", error);
    }
    double *slots;
    TRY(array_read_all(file->reader, &file->contents, slot, &file->scratch, &slots, error));

    const int full_year = 2000;
    const int eve = day_from_date(saved->calendar, (date){full_year, 1, 1}) - 1;
    const int length = day_from_date(saved->calendar, (date){full_year + 1, 1, 1}) - 1 - eve;
    for (size_t i = 0; i < slot->shape[0]; i++) {
        if (!(slots[i] > (i > 0 ? slots[i - 1] : 0) && slots[i] <= length) ||
            slots[i] != floor(slots[i])) {
            const short_text cause = short_print("its slots do not ascend from 1 to %d", length);
            return no_climatology(file->path, cause.text, error);
        }
        const date when = date_from_day(saved->calendar, eve + (int)slots[i]);
        saved->days[saved->day_count++] = (seaheat_month_day){when.month, when.day};
    }
    return SEAHEAT_OK;
}

static seaheat_status open_cf(saved_climatology *saved, open_file *file, seaheat_error *error)
{
    saved->layout = SEAHEAT_LAYOUT_CF;
    TRY(find_mean(file, "mean", error));
    TRY(list_variables(saved, file, error));
    TRY(read_slots(saved, file, error));
    TRY(adopt_file(saved, file, 1, error));
    return locate_fields(saved, file, saved->fields, error);
}

/* ---- The mcc2026 layout -------------------------------------------------------------------- */

static bool day_in_name(const char *name, seaheat_month_day *when)
{
    if (fnmatch("[0-9][0-9][0-9][0-9].nc", name, 0) != 0) {
        return false;
    }
    const int number = (int)strtol(name, NULL, 10);
    *when = (seaheat_month_day){number / 100, number % 100};
    return is_on_some_calendar(*when);
}

static void expect_mcc2026(saved_climatology *saved)
{
    saved->layout = SEAHEAT_LAYOUT_MCC2026;
    saved->variables[0] = (saved_variable){mcc2026_mean, SAVED_MEAN, 0};
    saved->variables[1] = (saved_variable){mcc2026_threshold, SAVED_THRESHOLD, 90};
    saved->variable_count = 2;
}

static seaheat_status add_day_file(saved_climatology *saved, open_file *file, size_t day,
                                   const char *first_path, seaheat_error *error)
{
    TRY(find_mean(file, mcc2026_mean, error));
    if (axis_length(&file->roles, file->roles.step) != 1) {
        return no_climatology(file->path, "it is named for one day, but holds several", error);
    }
    if (day == 0) {
        TRY(adopt_file(saved, file, saved->day_count, error));
    }
    TRY(check_grid(file, &saved->cells, first_path, error));
    const char *units = attribute_text(file->roles.source, "units");
    if (units && saved->units && !same_units(units, saved->units)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: is in \"%s\", but %s is in \"%s\"", file->path,
                    units, first_path, saved->units);
    }
    return locate_fields(saved, file, &saved->fields[day * saved->variable_count], error);
}

static int by_date(const void *left, const void *right)
{
    const seaheat_month_day *a = left;
    const seaheat_month_day *b = right;
    return a->month != b->month ? a->month - b->month : a->day - b->day;
}

static seaheat_status list_day_files(saved_climatology *saved, seaheat_error *error)
{
    DIR *folder = opendir(saved->path);
    if (!folder) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", saved->path, strerror(errno));
    }
    size_t count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        seaheat_month_day when;
        if (day_in_name(entry->d_name, &when) && count++ < MAX_SLOTS) {
            saved->days[saved->day_count++] = when;
        }
    }
    closedir(folder);
    if (count == 0 || count > MAX_SLOTS) {
        return no_climatology(saved->path,
                              count == 0 ? "it holds no file named like 0601.nc"
                                         : "it holds more days than a year has",
                              error);
    }
    qsort(saved->days, saved->day_count, sizeof *saved->days, by_date);
    return SEAHEAT_OK;
}

static seaheat_status open_folder(saved_climatology *saved, open_file *file, seaheat_error *error)
{
    expect_mcc2026(saved);
    TRY(list_day_files(saved, error));
    const char *first_path = NULL;
    for (size_t day = 0; day < saved->day_count; day++) {
        const char *path = arena_print(&saved->memory, "%s/%02d%02d.nc", saved->path,
                                       saved->days[day].month, saved->days[day].day);
        if (!path) {
            return OUT_OF_MEMORY(error);
        }
        first_path = day == 0 ? path : first_path;
        TRY(read_header(saved, path, file, error));
        TRY(add_day_file(saved, file, day, first_path, error));
    }
    return SEAHEAT_OK;
}

/* ---- Either -------------------------------------------------------------------------------- */

static seaheat_status open_path(saved_climatology *saved, open_file *file, seaheat_error *error)
{
    struct stat found;
    if (stat(saved->path, &found) != 0) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: %s", saved->path, strerror(errno));
    }
    if (S_ISDIR(found.st_mode)) {
        return open_folder(saved, file, error);
    }
    const seaheat_status status = read_header(saved, saved->path, file, error);
    if (status == SEAHEAT_ERROR_DAMAGED && is_csv_path(saved->path)) {
        return FAIL(
            error, SEAHEAT_ERROR_INPUT,
            "%s: a CSV records no calendar, units or percentile; write the climatology to a "
            ".nc file, and use that",
            saved->path);
    }
    TRY(status);
    if (!find_variable(&file->contents, mcc2026_mean)) {
        return open_cf(saved, file, error);
    }
    if (!day_in_name(file_name(saved->path), &saved->days[saved->day_count++])) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: has the mcc2026 layout, but its name gives no day; name it like 0601.nc",
                    saved->path);
    }
    expect_mcc2026(saved);
    return add_day_file(saved, file, 0, saved->path, error);
}

seaheat_status saved_open(const char *path, saved_climatology *saved, seaheat_error *error)
{
    *saved = (saved_climatology){.path = path,
                                 .calendar = CALENDAR_STANDARD,
                                 .files = file_pool_create(MAX_SLOTS, RESERVED_DESCRIPTORS)};
    open_file file = {.reader = array_reader_create(0)};
    const seaheat_status status =
        saved->files && file.reader ? open_path(saved, &file, error) : OUT_OF_MEMORY(error);
    array_reader_destroy(file.reader);
    arena_free(&file.scratch);
    TRY(status);
    return recall_subject(saved_file(saved, 0), &saved->subject, error);
}

void saved_close(saved_climatology *saved)
{
    file_pool_destroy(saved->files);
    arena_free(&saved->memory);
}
