#include "cf/quality.h"

#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/words.h"

static const char *const level_names[] = {"no_data",     "bad_data",           "worst_quality",
                                          "low_quality", "acceptable_quality", "best_quality"};

seaheat_status least_quality(const char *option, quality_level *least, seaheat_error *error)
{
    *least = option ? QUALITY_NO_DATA : QUALITY_LOW;
    if (!option || strcasecmp(option, "any") == 0) {
        return SEAHEAT_OK;
    }
    for (; *least < COUNT_OF(level_names); (*least)++) {
        const char *name = level_names[*least];
        const char number[] = {(char)('0' + *least), '\0'};
        const size_t length = strlen(option);
        const bool is_named =
            strncasecmp(option, name, length) == 0 && (name[length] == '\0' || name[length] == '_');
        if (is_named || strcmp(option, number) == 0) {
            return SEAHEAT_OK;
        }
    }
    return FAIL(error, SEAHEAT_ERROR_USAGE,
                "--quality takes any, or a level from 0 to 5 or its name, such as 4 or "
                "acceptable_quality; not \"%s\"",
                option);
}

quality_level quality_of_meaning(const char *meaning)
{
    const bool denies = has_word(meaning, "no not non");
    const bool doubts = has_word(meaning, "probably potentially possibly correctable");
    const bool lacks_data = denies
                                ? has_word(meaning, "available") ||
                                      (has_word(meaning, "no") && has_word(meaning, "data value"))
                                : has_word(meaning, "missing nodata unavailable");
    if (has_word(meaning,
                 "bad fail failed fails failure invalid erroneous rejected wrong unusable") ||
        (has_word(meaning, "out outside") && has_word(meaning, "range"))) {
        return denies ? QUALITY_BEST : doubts ? QUALITY_LOW : QUALITY_BAD;
    }
    const bool is_untested = denies && has_word(meaning, "qc evaluated tested checked control");
    if (lacks_data && !is_untested && !has_word(meaning, "interpolated filled")) {
        return QUALITY_NO_DATA;
    }
    if (denies && !is_untested && has_word(meaning, "good valid use usable acceptable")) {
        return doubts ? QUALITY_LOW : QUALITY_BAD;
    }
    if (has_word(meaning, "worst poor")) {
        return QUALITY_WORST;
    }
    if (has_word(meaning, "low suspect suspicious doubtful questionable")) {
        return QUALITY_LOW;
    }
    return doubts || is_untested || has_word(meaning, "acceptable unknown") ? QUALITY_ACCEPTABLE
                                                                            : QUALITY_BEST;
}

quality_level quality_of_qartod(double flag)
{
    return flag == 9   ? QUALITY_NO_DATA
           : flag == 4 ? QUALITY_BAD
           : flag == 3 ? QUALITY_LOW
           : flag == 1 ? QUALITY_BEST
                       : QUALITY_ACCEPTABLE;
}

seaheat_status seaheat_keeps_flag(const char *quality, const char *meaning, bool *is_kept,
                                  seaheat_error *error)
{
    quality_level least;
    TRY(least_quality(quality, &least, error));
    *is_kept = quality_of_meaning(meaning) >= least;
    return SEAHEAT_OK;
}
