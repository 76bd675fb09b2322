#include "cf/companions.h"

#include <ctype.h>
#include <float.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/words.h"
#include "cf/quality.h"
#include "cf/variables.h"
#include "seaheat_array.h"

typedef struct {
    const char *path;
    const variable *source;
    bool has_characters;
    quality_level least;
    flag_test failures[SEAHEAT_MAX_FLAG_TESTS];
    size_t failure_count;
} flag_reading;

static seaheat_status refuse_grid(const open_file *opened, const char *flag, const char *name,
                                  seaheat_error *error)
{
    return FAIL(error, SEAHEAT_ERROR_INPUT,
                "%s: \"%s\" is not on the grid of \"%s\", so %s cannot use it", opened->path, name,
                opened->roles.source->name, flag);
}

seaheat_status locate_companion(open_file *opened, const char *flag, const char *name,
                                layer_choice layers, arena *memory, field *located,
                                seaheat_error *error)
{
    const variable *source = find_variable(&opened->contents, name);
    if (!source || !stored_is_numeric(source->type)) {
        return FAIL(error, SEAHEAT_ERROR_INPUT, "%s: has no numeric variable \"%s\" for %s",
                    opened->path, name, flag);
    }
    axis_roles roles;
    if (!covers_grid(&opened->roles, source, &roles)) {
        return refuse_grid(opened, flag, name, error);
    }
    TRY(read_coding(&opened->contents, source, &located->coding, error));
    return field_locate(&opened->contents, &roles, layers, memory, located, error);
}

/* Packing stores 4 as 3.9999. */
static uint64_t as_bits(double flag)
{
    return fabs(flag) < 0x1p63 ? (uint64_t)(int64_t)rint(flag)
           : flag > 0          ? UINT64_C(1) << 63
                               : ~0ULL;
}

/* Signed and unsigned flags are alike within the bits of their type. */
static void judge(flag_reading *in, double mask, double value, quality_level quality)
{
    const stored_type type = in->source->type;
    const size_t width = is_integer(type) ? stored_bytes(type) : sizeof(uint64_t);
    const uint64_t used = as_bits(mask) & UINT64_MAX >> (64 - 8 * width);
    value += in->has_characters && value <= 9 ? '0' : 0;
    if (quality < in->least && used != 0) {
        in->failures[in->failure_count++] = (flag_test){used, as_bits(value) & used};
    }
}

static int read_flag_values(const flag_reading *in, double values[SEAHEAT_MAX_FLAG_TESTS])
{
    const char *text = attribute_text(in->source, "flag_values");
    if (!in->has_characters || !text) {
        return attribute_numbers(in->source, "flag_values", values, SEAHEAT_MAX_FLAG_TESTS);
    }
    int count = 0;
    for (; *text && count < SEAHEAT_MAX_FLAG_TESTS; text++) {
        if (isalnum((unsigned char)*text)) {
            values[count++] = (unsigned char)*text;
        }
    }
    return count;
}

static seaheat_status read_meanings(flag_reading *in, const char *meanings, seaheat_error *error)
{
    double values[SEAHEAT_MAX_FLAG_TESTS];
    double masks[SEAHEAT_MAX_FLAG_TESTS];
    const int value_count = read_flag_values(in, values);
    const int mask_count =
        attribute_numbers(in->source, "flag_masks", masks, SEAHEAT_MAX_FLAG_TESTS);
    const char *separators = strpbrk(meanings, ",;") ? ",;" : " \t\r\n";
    bool can_fail = false;
    int count = 0;
    for (const char *next = meanings; *(next += strspn(next, ",; \t\r\n")); count++) {
        const int length = (int)strcspn(next, separators);
        const quality_level quality = quality_of_meaning(short_print("%.*s", length, next).text);
        if (count < value_count || count < mask_count) {
            judge(in, count < mask_count ? masks[count] : -1,
                  count < value_count ? values[count] : masks[count], quality);
        }
        can_fail |= quality < in->least;
        next += length;
    }
    const int numbered = value_count > 0 ? value_count : mask_count;
    if (can_fail && (numbered != count || (mask_count > 0 && mask_count != count))) {
        return FAIL(error, SEAHEAT_ERROR_INPUT,
                    "%s: the flag \"%s\" lacks one flag_values or flag_masks for each of its %d "
                    "flag_meanings",
                    in->path, in->source->name, count);
    }
    return SEAHEAT_OK;
}

static bool is_quality_level(const char *name)
{
    return strcasecmp(name, "quality_level") == 0;
}

/* QARTOD, Argo, OceanSITES, IMOS and SeaDataNet agree that 3 is suspect, 4 bad and 9 missing. */
static bool has_usual_numbers(const variable *flag)
{
    static const char *const attributes[] = {"conventions", "Conventions", "long_name",
                                             "quality_control_conventions"};
    bool is_usual = has_word(flag->name, "qartod qc") ||
                    strcasestr(flag->name, "quality_control") ||
                    has_word(attribute_text(flag, "standard_name"), "aggregate test");
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const char *text = attribute_text(flag, attributes[i]);
        is_usual |= text && has_word(text, "flag flags table") &&
                    (has_word(text, "qartod argo imos") || strcasestr(text, "oceansites"));
    }
    return is_usual && !find_attribute(flag, "flag_masks");
}

static seaheat_status read_failures(flag_reading *in, seaheat_error *error)
{
    const char *meanings = attribute_text(in->source, "flag_meanings");
    /* GHRSST fixes these numbers, and its producers word their meanings freely. */
    if (is_quality_level(in->source->name)) {
        for (quality_level level = QUALITY_NO_DATA; level <= QUALITY_BEST; level++) {
            judge(in, -1, level, level);
        }
        double fill;
        if (attribute_numbers(in->source, "_FillValue", &fill, 1) == 1 && !isnan(fill)) {
            judge(in, -1, fill, QUALITY_NO_DATA);
        }
    } else if (meanings) {
        return read_meanings(in, meanings, error);
    } else if (has_usual_numbers(in->source)) {
        for (int flag = 1; flag <= 9; flag++) {
            judge(in, -1, flag, quality_of_qartod(flag));
        }
    }
    return SEAHEAT_OK;
}

seaheat_status seaheat_flag_tests(const char *quality, const char *name,
                                  const char *const *attributes,
                                  uint64_t masks[SEAHEAT_MAX_FLAG_TESTS],
                                  uint64_t bits[SEAHEAT_MAX_FLAG_TESTS], size_t *count,
                                  seaheat_error *error)
{
    arena memory = {0};
    attribute *listed = NULL;
    variable flag = {.name = name, .type = STORED_FLOAT64};
    flag_reading in = {"the array", .source = &flag};
    seaheat_status status = least_quality(quality, &in.least, error);
    for (; status == SEAHEAT_OK && *attributes; attributes += 2) {
        const attribute next = {attributes[0], STORED_TEXT, .text = attributes[1]};
        status = APPEND(&memory, listed, flag.attribute_count, next, error);
    }
    flag.attributes = listed;
    status = status == SEAHEAT_OK ? read_failures(&in, error) : status;
    for (*count = 0; *count < in.failure_count; ++*count) {
        masks[*count] = in.failures[*count].mask;
        bits[*count] = in.failures[*count].bits;
    }
    arena_free(&memory);
    return status;
}

/* Such as TEMP_QC beside TEMP, whose link a subsetting tool may have cut. */
bool seaheat_is_named_as_flag(const char *name, const char *temperature)
{
    const size_t length = strlen(temperature);
    static const char *const endings[] = {"_qc",           "_qc_agg",          "_flag",
                                          "_quality_flag", "_quality_control", NULL};
    return is_quality_level(name) ||
           (strncasecmp(name, temperature, length) == 0 && is_one_of(name + length, endings));
}

static bool may_be_flag_of(const variable *candidate, const variable *temperature)
{
    return candidate != temperature &&
           (names_variable(temperature, "ancillary_variables", candidate->name) ||
            seaheat_is_named_as_flag(candidate->name, temperature->name));
}

static seaheat_status add_companion(companion_list *list, companion next, arena *memory,
                                    seaheat_error *error)
{
    /* Nearly always the only one, in each of many files. */
    companion *items;
    TRY(ALLOCATE(memory, items, list->count + 1, error));
    for (size_t i = 0; i < list->count; i++) {
        items[i] = list->items[i];
    }
    items[list->count++] = next;
    list->items = items;
    return SEAHEAT_OK;
}

static seaheat_status add_flag(open_file *opened, flag_reading *in, layer_choice layers,
                               arena *memory, companion_list *found, seaheat_error *error)
{
    TRY(read_failures(in, error));
    if (in->failure_count == 0) {
        return SEAHEAT_OK;
    }
    companion flag = {.failure_count = in->failure_count};
    axis_roles roles;
    if (!match_axes(&opened->roles, in->source, &roles)) {
        return refuse_grid(opened, "--quality", in->source->name, error);
    }
    TRY(field_locate(&opened->contents, &roles, layers, memory, &flag.values, error));
    /* A flag's fill value, or one beyond its valid range, may well be its "no data". */
    value_coding *coding = &flag.values.coding;
    *coding =
        (value_coding){.type = in->source->type, .low = -DBL_MAX, .high = DBL_MAX, .scale = 1};
    attribute_numbers(in->source, "scale_factor", &coding->scale, 1);
    attribute_numbers(in->source, "add_offset", &coding->offset, 1);
    flag_test *failures;
    TRY(ALLOCATE(memory, failures, in->failure_count, error));
    flag.failures = memcpy(failures, in->failures, in->failure_count * sizeof *failures);
    return add_companion(found, flag, memory, error);
}

seaheat_status find_companions(open_file *opened, const seaheat_input_options *input,
                               layer_choice layers, arena *memory, companion_list *found,
                               seaheat_error *error)
{
    *found = (companion_list){0};
    if (input->ice_variable) {
        companion ice = {0};
        TRY(locate_companion(opened, "--ice", input->ice_variable, layers, memory, &ice.values,
                             error));
        TRY(add_companion(found, ice, memory, error));
    }
    quality_level least;
    TRY(least_quality(input->quality, &least, error));
    for (size_t i = 0; i < opened->contents.variable_count; i++) {
        const variable *next = &opened->contents.variables[i];
        if (!may_be_flag_of(next, opened->roles.source)) {
            continue;
        }
        const variable codes = as_character_codes(next);
        flag_reading in = {opened->path, &codes, codes.type != next->type, .least = least};
        const seaheat_status status = add_flag(opened, &in, layers, memory, found, error);
        if (status == SEAHEAT_ERROR_INPUT) {
            error_append(error, "; pass --quality any to keep every value");
        }
        TRY(status);
    }
    return SEAHEAT_OK;
}

static bool fails(const companion *flag, double value)
{
    bool is_met = false;
    for (size_t i = 0; i < flag->failure_count && !isnan(value); i++) {
        is_met |= (as_bits(value) & flag->failures[i].mask) == flag->failures[i].bits;
    }
    return is_met;
}

uint64_t drop_flagged(const companion *flag, const double *flags, const sample_encoding *encoding,
                      void *samples, size_t count)
{
    uint64_t dropped = 0;
    bool is_failed = false;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || flags[i] != flags[i - 1]) {
            is_failed = fails(flag, flags[i]);
        }
        if (is_failed && !isnan(sample_value(encoding, samples, i))) {
            fill_missing(encoding, samples, i, 1);
            dropped++;
        }
    }
    return dropped;
}
