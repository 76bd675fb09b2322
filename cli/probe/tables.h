/* Findings for people to read. */
#ifndef SEAHEAT_CLI_PROBE_TABLES_H
#define SEAHEAT_CLI_PROBE_TABLES_H

#include "seaheat_probe.h"

/* A group becomes a block of lines, and a list of groups a table. A name's ending gives its unit.
 */
void print_finding(const seaheat_finding *finding);

#endif
