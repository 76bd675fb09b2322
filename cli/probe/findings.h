/* Findings: by name, as JSON, and back. */
#ifndef SEAHEAT_CLI_PROBE_FINDINGS_H
#define SEAHEAT_CLI_PROBE_FINDINGS_H

#include <jansson.h>

#include "seaheat_probe.h"

/* NULL where the group has none of that name. */
const seaheat_finding *member_of(const seaheat_finding *group, const char *name);

json_t *findings_json(const seaheat_finding *findings);

typedef struct {
    json_t *json; /* which holds the texts */
    seaheat_finding *findings;
} saved_findings;

/* Reads what `seaheat probe --json` printed. False after a message. */
bool load_findings(const char *path, saved_findings *saved);
void free_findings(saved_findings *saved);

#endif
