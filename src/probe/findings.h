/* Building and searching a tree of findings.
 *
 * When memory runs out, adding gives NULL, adding to NULL does nothing, and the root remembers. So
 * callers need not check. Names must outlive the tree; texts are copied. */
#ifndef SEAHEAT_PROBE_FINDINGS_H
#define SEAHEAT_PROBE_FINDINGS_H

#include "base/error.h"
#include "seaheat_probe.h"

typedef struct finding finding;

/* The root is the seaheat_finding too. */
finding *findings_begin(void);

bool are_complete(const finding *root);

/* In a list, `name` is NULL. */
finding *add_group(finding *parent, const char *name);
finding *add_list(finding *parent, const char *name);

/* What is unknown is left out: text that is NULL or empty, and a number that is not finite. */
void add_text(finding *parent, const char *name, const char *text);
void add_number(finding *parent, const char *name, double number);

void mark_absent(finding *group, const char *reason);

/* "ok" or "failed". Returns `status` if that is a cancellation, which is no finding. */
seaheat_status mark_outcome(finding *group, seaheat_status status, const seaheat_error *cause);

/* These take NULL, and give NULL, "" or NaN for what is not there. */
const seaheat_finding *find_member(const seaheat_finding *group, const char *name);
const seaheat_finding *find_first_item(const seaheat_finding *group, const char *list);
const char *find_text(const seaheat_finding *group, const char *name);
double find_number(const seaheat_finding *group, const char *name);

#endif
