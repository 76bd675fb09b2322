/* The options of coverage and tracking, and the inputs that can have them. */
#ifndef SEAHEAT_PASS_SPACE_RULES_H
#define SEAHEAT_PASS_SPACE_RULES_H

#include "product/space.h"

/* What needs no input. `parts` is 0 in a dry run that names none. */
seaheat_status check_space_rules(const seaheat_detect_options *rules, int parts,
                                 seaheat_error *error);

/* On the prepared source: gives the search the areas that those parts need, and that daily results
 * have where they can be told. */
seaheat_status settle_areas(detection *search, int parts, const day_source *source, arena *memory,
                            seaheat_error *error);

#endif
