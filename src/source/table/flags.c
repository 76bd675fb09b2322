#include "source/table/flags.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/water.h"
#include "base/words.h"
#include "source/table/numbers.h"
#include "source/table/titles.h"

#define FLAG_WORDS "qc qa qaqc qf qv qartod flag flags quality qual qualit calidad"

/* ---- Whose flags they are ------------------------------------------------------------------ */

static bool is_nerrs_flag(const char *title)
{
    return strncmp(title, "F_", 2) == 0 && isupper((unsigned char)title[2]);
}

/* All of "Temp (C) QC" but its units, and all of "Temp [QC]". */
static short_text flag_name_in(const char *title)
{
    const short_text remark = remark_in(title);
    const bool is_flag_word =
        remark.text[count_letters(remark.text)] == '\0' && has_word(remark.text, FLAG_WORDS);
    return short_print("%s %s %s", name_in(title).text, is_flag_word ? remark.text : "",
                       title + strcspn(title, ")]"));
}

static bool is_status(const char *title)
{
    const short_text name = flag_name_in(title);
    return has_word(name.text, "status") && !has_word(name.text, FLAG_WORDS);
}

bool names_a_flag(const char *title)
{
    return has_word(flag_name_in(title).text, FLAG_WORDS " status") || is_nerrs_flag(title);
}

/* How many of a name's words say whose it is, and how many of those `other` has. */
typedef struct {
    int all;
    int shared;
    int foreign; /* not shared, and none that any temperature of water may have */
} word_tally;

static word_tally tally_words(const char *title, const char *other)
{
    const short_text name = name_in(title);
    word_tally tally = {0};
    for (const char *next = name.text + is_nerrs_flag(name.text); *next;) {
        const size_t length = word_length(next);
        short_text word = short_print("%.*s", (int)length, next);
        /* An accent parts a word, as in "Qualität". */
        const bool is_ending = next > name.text && !isascii(next[-1]);
        next += length;
        for (char *letter = word.text; *letter; letter++) {
            *letter = (char)tolower((unsigned char)*letter);
        }
        if (isalnum((unsigned char)*word.text) && !is_ending &&
            !has_word(word.text, FLAG_WORDS
                      " agg aggregate rollup primary level code control data "
                      "results test gross range spike flat line rate of "
                      "change climatology status seadatanet odv overall summary indicator value")) {
            const bool is_shared = has_word(other, word.text);
            tally.all++;
            tally.shared += is_shared;
            tally.foreign +=
                !is_shared && !has_word(word.text, "temp temperature water sea surface sst");
        }
    }
    return tally;
}

/* The more of the flag's words a name has, and the fewer others, the likelier it is meant. */
static int kinship(const char *flag, const char *title)
{
    const int shared = tally_words(flag, title).shared;
    return shared > 0 ? 100 * shared - tally_words(title, "").all : 0;
}

/* Bare flags judge the columns before them, back to the last such; or all, if they come first. */
static bool is_plain_flag_of(const row *names, int flags, int values)
{
    int first = flags;
    int last = flags;
    while (first > 0 && names_a_flag(names->fields[first - 1])) {
        first--;
    }
    while (last + 1 < names->count && names_a_flag(names->fields[last + 1])) {
        last++;
    }
    for (int i = flags > values ? values : 0; i < (flags > values ? first : names->count); i++) {
        const char *title = names->fields[i];
        if ((i < first || i > last) && names_a_flag(title) && !is_status(title) &&
            tally_words(title, "").all == 0) {
            return false;
        }
    }
    return true;
}

/* As "sst_qartod_neighbor_test" does, but not "sst_qc_tests", which packs a digit for each test. */
static bool extends_name(const char *flag, const char *title)
{
    const short_text name = name_in(title);
    return strncasecmp(flag, name.text, strlen(name.text)) == 0 && has_word(flag, "qc qartod") &&
           !has_word(flag, "tests executed secondary");
}

bool is_flag_of(const row *names, int flags, int values)
{
    const char *flag = names->fields[flags];
    if (flags == values || !names_a_flag(flag) || names_a_flag(names->fields[values])) {
        return false;
    }
    const short_text owner = remark_in(flag);
    for (int i = 0; i < names->count && *owner.text; i++) {
        if (strcasecmp(owner.text, name_in(names->fields[i]).text) == 0 &&
            !names_a_flag(owner.text)) {
            return i == values;
        }
    }
    const word_tally tally = tally_words(flag, names->fields[values]);
    if (tally.all == 0) {
        return is_plain_flag_of(names, flags, values);
    }
    if (tally.foreign > 0 && !(tally.shared > 0 && extends_name(flag, names->fields[values]))) {
        return false;
    }
    const int own = kinship(flag, names->fields[values]);
    for (int i = 0; i < names->count; i++) {
        const int other = names_a_flag(names->fields[i]) ? 0 : kinship(flag, names->fields[i]);
        const bool is_nearer = i < flags && (i > values || values > flags);
        if (other > own || (other == own && own > 0 && i != values && is_nearer)) {
            return false;
        }
    }
    return own > 0 ||
           named_quantity((quantity_names){.name = names->fields[values]}) != QUANTITY_OTHER;
}

void find_flag_columns(const row *names, int values, quality_level least, flag_columns *found)
{
    *found = (flag_columns){.least = least};
    for (int i = 0; i < names->count && least > QUALITY_NO_DATA; i++) {
        if (found->count < MAX_FLAG_COLUMNS && is_flag_of(names, i, values)) {
            const short_text name = flag_name_in(names->fields[i]);
            const bool has_levels = has_word(name.text, "quality") &&
                                    has_word(name.text, "level") &&
                                    !has_word(name.text, "data control");
            found->columns[found->count++] = (flag_column){
                .index = i, .has_levels = has_levels, .is_status = is_status(name.text)};
        }
    }
}

/* ---- What they mean ------------------------------------------------------------------------ */

static quality_level judge(flag_column *column, const char *text)
{
    const double flag = number_in(text);
    quality_level level = QUALITY_ACCEPTABLE;
    bool is_known = true;
    if (!isnan(flag)) {
        is_known = column->has_levels
                       ? flag >= QUALITY_NO_DATA && flag <= QUALITY_BEST
                       : flag == 1 || flag == 2 || flag == 3 || flag == 4 || flag == 9;
        level = column->has_levels && is_known ? (quality_level)flag : quality_of_qartod(flag);
    } else if (*text == '<' && (isdigit((unsigned char)text[1]) || text[1] == '-')) {
        /* NERRS: below 0 is rejected, and 1 is suspect. */
        level = text[1] == '-' ? QUALITY_BAD : text[1] == '1' ? QUALITY_LOW : QUALITY_BEST;
    } else if (!means_missing(text)) {
        level = quality_of_meaning(text);
        is_known = level != QUALITY_BEST || has_word(text, "good ok pass passed valid best");
    }
    column->foreign += !is_known;
    column->failed += is_known && level == QUALITY_BAD;
    column->passed += is_known && level >= QUALITY_LOW;
    return level;
}

bool is_flagged(flag_columns *self, const row *next)
{
    bool fails = false;
    for (flag_column *column = self->columns; column < self->columns + self->count; column++) {
        const char *text = field_at(next, column->index);
        const double number = number_in(text);
        const char *spelt = number == 0 || means_missing(text) ? "0" : text;
        if (number == SEA_BIRD_MARKER || column->is_status) {
            fails |= number == SEA_BIRD_MARKER || quality_of_meaning(text) < self->least;
            continue;
        }
        if (!*column->first.text) {
            column->first = short_print("%s", spelt);
        } else if (!column->other_line && strcasecmp(column->first.text, spelt) != 0) {
            column->other = short_print("%s", spelt);
            column->other_line = next->line;
        }
        fails |= judge(column, text) < self->least;
    }
    return fails;
}

static bool is_understood(const flag_column *column, const char *title)
{
    if (has_word(title, "qartod agg") || (is_nerrs_flag(title) && column->foreign == 0) ||
        (!column->other_line && column->failed == 0)) {
        return true;
    }
    /* Argo and OceanSITES add 0 and 5 to 8 to the same flags. */
    const bool extends_qartod =
        has_word(title, "qc qv control") && column->failed > 0 && column->passed > column->foreign;
    const bool shows_scheme = column->has_levels || column->passed > column->failed;
    return shows_scheme && (column->foreign == 0 || extends_qartod);
}

seaheat_status check_flags(const char *path, const row *names, const flag_columns *self,
                           seaheat_error *error)
{
    for (const flag_column *column = self->columns; column < self->columns + self->count;
         column++) {
        const char *title = names->fields[column->index];
        if (!is_understood(column, title)) {
            return FAIL_AT(error, path, column->other_line ? column->other_line : names->line,
                           "the quality flags under \"%s\", such as %s%s%s, are not clearly those "
                           "of QARTOD (1 passed, 4 failed); empty any values that they fail, and "
                           "pass --quality any",
                           title, column->first.text, column->other_line ? " and " : "",
                           column->other.text);
        }
    }
    return SEAHEAT_OK;
}
