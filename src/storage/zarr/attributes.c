/* Attributes, to which JSON gives no types but whole and other numbers. */
#include <math.h>

#include "base/text.h"
#include "storage/zarr/store.h"

/* As xarray writes the _FillValue of reals in version 3: a little-endian double, in base 64. */
static bool decode_double(const char *text, double *number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (strspn(text, digits) != 11 || strcmp(text + 11, "=") != 0) {
        return false;
    }
    uint64_t bits = 0;
    for (int i = 0; i < 11; i++) {
        const uint64_t digit = (uint64_t)(strchr(digits, text[i]) - digits);
        bits = i < 10 ? bits << 6 | digit : bits << 4 | digit >> 2;
    }
    bits = __builtin_bswap64(bits);
    memcpy(number, &bits, sizeof bits);
    return true;
}

static bool holds_whole(stored_type type, double number)
{
    return type < STORED_FLOAT32 &&
           stored_as_double(type, stored_from_double(type, number)) == number;
}

/* Whole numbers have their variable's type where they fit it, as they mostly had in netCDF. */
static seaheat_status take_value(parser *p, const json_t *value, stored_type of_owner,
                                 arena *memory, attribute *result)
{
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    double *numbers;
    const char **texts;
    TRY(ALLOCATE(memory, numbers, count + 1, p->error));
    TRY(ALLOCATE(&p->scratch, texts, count + 1, p->error));
    const bool is_fill = same_name(result->name, "_FillValue");
    bool are_numbers = count > 0;
    bool are_texts = true;
    bool are_whole = true;
    bool fit_owner = true;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        texts[i] = json_string_value(item);
        are_texts &= texts[i] != NULL;
        are_numbers &= number_of(item, &numbers[i]) ||
                       (is_fill && texts[i] && decode_double(texts[i], &numbers[i]));
        are_whole &= json_is_integer(item) || json_is_boolean(item);
        fit_owner &= holds_whole(of_owner, numbers[i]);
    }
    if (are_numbers) {
        const stored_type type = !are_whole ? STORED_FLOAT64 : fit_owner ? of_owner : STORED_INT64;
        *result = (attribute){result->name, type, .numbers = numbers, count};
        return SEAHEAT_OK;
    }
    result->type = are_texts ? STORED_TEXT : STORED_OTHER;
    return are_texts ? ALLOCATED(result->text = join_strings(texts, count, memory), p->error)
                     : SEAHEAT_OK;
}

seaheat_status take_attributes(parser *p, json_t *object, arena *memory, variable *owner)
{
    attribute *all;
    TRY(ALLOCATE(memory, all, json_object_size(object) + 1, p->error));
    owner->attributes = all;
    for (void *next = json_object_iter(object); next; next = json_object_iter_next(object, next)) {
        attribute *own = &all[owner->attribute_count++];
        TRY(ALLOCATED(own->name = arena_print(memory, "%s", json_object_iter_key(next)), p->error));
        TRY(take_value(p, json_object_iter_value(next), owner->type, memory, own));
    }
    return SEAHEAT_OK;
}
