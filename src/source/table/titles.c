#include "source/table/titles.h"

#include <ctype.h>
#include <string.h>

#include "base/words.h"
#include "cf/variables.h"

/* In lower case, and without what parts their words. Each list ends with NULL. */
static const char *const role_names[COLUMN_ROLE_COUNT][20] = {
    [COLUMN_DATE] = {"date", "time", "t", "day", "datetime", "timestamp", "日期", "时间"},
    [COLUMN_YEAR] = {"year", "yr", "yyyy", "yy", "xyy", "jahr", "année", "año", "ano", "年"},
    [COLUMN_MONTH] = {"month", "mon", "mo", "mm", "monat", "mois", "mes", "月"},
    [COLUMN_DAY] = {"day", "dy", "dd", "dayofmonth", "tag", "jour", "día", "dia", "日"},
    [COLUMN_DAY_OF_YEAR] = {"doy", "dayofyear", "yday", "yearday", "jday", "julianday", "julian",
                            "jd", "ddd"},
    [COLUMN_CLOCK] = {"time", "hhmm", "hhmmss", "hourminute"},
    [COLUMN_HOUR] = {"hour", "hr", "hh", "stunde", "heure", "hora", "时"},
    [COLUMN_MINUTE] = {"minute", "mn", "mm", "min", "mi"},
    [COLUMN_SECOND] = {"second", "sec", "ss"},
    [COLUMN_LATITUDE] = {"lat", "latitude"},
    [COLUMN_LONGITUDE] = {"lon", "long", "lng", "longitude"},
    [COLUMN_DEPTH] = {"depth", "zlev", "altitude", "z", "depthm", "deph"},
    [COLUMN_STATION] = {"station", "stationid", "stationname", "stationcode", "site", "siteid",
                        "sitename", "siteno", "sitecode", "stnid", "buoyid", "platformid",
                        "platformcode", "location", "cell"},
    [COLUMN_PARAMETER] = {"parameter", "variable"},
    [COLUMN_UNITS] = {"unit", "units"},
    [COLUMN_NOTE] = {"", "no", "id", "index", "record", "scan", "samplenumber", "note", "notes",
                     "comment", "comments", "remark", "remarks"},
    [COLUMN_VALUE] = {"value"},
};

short_text name_in(const char *title)
{
    title += strspn(title, "#%* ");
    size_t length = strcspn(title, "([");
    while (length > 0 && strchr(" ,", title[length - 1])) {
        length--;
    }
    return short_print("%.*s", (int)length, title);
}

short_text remark_in(const char *title)
{
    const char *bracket = title + strcspn(title, "([");
    bracket += *bracket != '\0';
    return short_print("%.*s", (int)strcspn(bracket, ")]"), bracket);
}

bool is_named_as(const char *title, column_role role)
{
    short_text name = name_in(title);
    size_t length = 0;
    for (const char *next = name.text; *next && *next != ','; next++) {
        name.text[length] = *next;
        length += !isascii(*next) || isalnum(*next);
    }
    name.text[length] = '\0';
    return is_one_of(name.text, role_names[role]);
}

int named_column(const row *names, column_role role)
{
    for (int i = 0; i < names->count; i++) {
        if (is_named_as(names->fields[i], role)) {
            return i;
        }
    }
    return NO_COLUMN;
}

bool names_a_date(const char *title)
{
    return is_named_as(title, COLUMN_DATE) ||
           has_word(name_in(title).text, "date time datetime timestamp datum zeit uhrzeit fecha "
                                         "hora heure epoch yyyymmdd");
}

bool names_date_parts(const row *names)
{
    return named_column(names, COLUMN_YEAR) != NO_COLUMN &&
           (named_column(names, COLUMN_DAY) != NO_COLUMN ||
            named_column(names, COLUMN_DAY_OF_YEAR) != NO_COLUMN);
}

/* Whether the first `length` bytes end as a temperature's name or a degree does. */
static bool leads_to_unit(const char *title, size_t length)
{
    static const char *const endings[] = {"temp", "temperature", "sst", "deg", "degree", "degrees",
                                          "grad", "(",           "[",   ",",   "*",      NULL};
    while (length > 0 && strchr(" _./", title[length - 1])) {
        length--;
    }
    for (const char *const *ending = endings; *ending; ending++) {
        const size_t count = strlen(*ending);
        if (count <= length && strncasecmp(title + length - count, *ending, count) == 0) {
            return true;
        }
    }
    return length > 0 && !isascii(title[length - 1]); /* a degree sign, in whatever encoding */
}

temperature_scale scale_in(const char *title)
{
    static const char *const breaks = " _./,:=*()[]";
    for (const char *word = title; *word; word += strspn(word, breaks)) {
        const size_t length = strcspn(word, breaks);
        /* "oF" is a unit, but "of" and "Of" are not. */
        const bool is_plain_word = length == 2 && tolower((unsigned char)*word) == 'o' &&
                                   !(*word == 'o' && isupper((unsigned char)word[1]));
        const temperature_scale whole =
            is_plain_word ? SCALE_NONE : scale_of(short_print("%.*s", (int)length, word).text);
        const bool is_last_capital =
            word > title && word[length] == '\0' && isupper((unsigned char)*word);
        if (whole != SCALE_NONE && (length > 1 || is_last_capital)) {
            return whole;
        }
        /* A lone letter may mean anything, so it depends on what comes before. */
        word += length;
        const temperature_scale last = length ? scale_of((char[]){word[-1], '\0'}) : SCALE_NONE;
        if (last != SCALE_NONE && leads_to_unit(title, (size_t)(word - 1 - title))) {
            return last;
        }
    }
    return strstr(title, "℃") ? SCALE_CELSIUS : strstr(title, "℉") ? SCALE_FAHRENHEIT : SCALE_NONE;
}
