/* The JSON files of a store. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nesting.h"
#include "base/numbers.h"
#include "storage/zarr/store.h"

enum {
    MOST_MIB = 16
};

/* Python writes these as they are, where JSON has none. */
static const struct {
    const char *word;
    double value;
} specials[] = {{"NaN", NAN}, {"Infinity", INFINITY}, {"-Infinity", -INFINITY}};

bool number_of(const json_t *value, double *number)
{
    *number = json_is_true(value) ? 1 : json_number_value(value);
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(specials); i++) {
        if (strcmp(json_string_value(value), specials[i].word) == 0) {
            *number = specials[i].value;
            return true;
        }
    }
    return json_is_number(value) || json_is_boolean(value);
}

seaheat_status open_key(const acquired_file *store, const char *key, acquired_file *opened,
                        seaheat_error *error)
{
    const int descriptor =
        openat(store->descriptor, key, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    *opened = (acquired_file){store->file, .descriptor = descriptor};
    if (descriptor < 0) {
        return file_failure(store->file, errno, error);
    }
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        close(descriptor);
        return DAMAGED(error, store->file, "its \"%s\" is not a regular file", key);
    }
    opened->bytes = (uint64_t)facts.st_size;
    return SEAHEAT_OK;
}

static seaheat_status read_text(parser *p, const char *key, const acquired_file *opened,
                                char **text)
{
    if (opened->bytes > MOST_MIB * MIB) {
        return DAMAGED(p->error, opened->file,
                       "its \"%s\" is past the limit of %d MiB for metadata", key, MOST_MIB);
    }
    TRY(ALLOCATE(&p->scratch, *text, opened->bytes + 1, p->error));
    return file_read(opened, 0, opened->bytes, *text, p->error);
}

static size_t special_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (strncmp(text, specials[i].word, strlen(specials[i].word)) == 0) {
            return strlen(specials[i].word);
        }
    }
    return 0;
}

/* False where it is too deep. */
static bool quote_specials(const char *text, char *quoted)
{
    for (json_nesting at = {0}; *text;) {
        const size_t length = at.is_quoted ? 0 : special_at(text);
        if (length > 0) {
            quoted += sprintf(quoted, "\"%.*s\"", (int)length, text);
            text += length;
            continue;
        }
        follow_nesting(&at, *text);
        if (at.depth > DEEPEST_JSON) {
            return false;
        }
        *quoted++ = *text++;
    }
    return true;
}

static seaheat_status parse_text(parser *p, const char *key, const char *text, json_t **document)
{
    char *quoted;
    TRY(ALLOCATE(&p->scratch, quoted, 2 * strlen(text) + 1, p->error));
    if (!quote_specials(text, quoted)) {
        return DAMAGED(p->error, p->opened.file, "its \"%s\" is nested more than %d deep", key,
                       DEEPEST_JSON);
    }
    json_error_t fault;
    *document = json_loads(quoted, JSON_ALLOW_NUL, &fault);
    /* Such as the fill of a uint64, which Jansson's integers cannot hold. */
    *document = *document ? *document
                          : json_loads(quoted, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &fault);
    return *document ? SEAHEAT_OK
                     : DAMAGED(p->error, p->opened.file, "its \"%s\" is not JSON (line %d: %s)",
                               key, fault.line, fault.text);
}

seaheat_status load_document(parser *p, const char *folder, const char *name, json_t **document)
{
    store_key key;
    snprintf(key.text, sizeof key.text, "%s%s%s", folder, *folder ? "/" : "", name);
    *document = NULL;
    if (faccessat(p->opened.descriptor, key.text, F_OK, 0) != 0 &&
        (errno == ENOENT || errno == ENOTDIR)) {
        return SEAHEAT_OK;
    }
    acquired_file opened;
    char *text = NULL;
    TRY(open_key(&p->opened, key.text, &opened, p->error));
    const seaheat_status status = read_text(p, key.text, &opened, &text);
    close(opened.descriptor);
    TRY(status);
    return parse_text(p, key.text, text, document);
}
