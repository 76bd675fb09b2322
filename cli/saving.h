/* The files that the program writes itself: pictures and reports. */
#ifndef SEAHEAT_CLI_SAVING_H
#define SEAHEAT_CLI_SAVING_H

#include <stdbool.h>
#include <stddef.h>

/* By way of a file beside it, so that an older one stays whole until this one is. Where `path` is a
 * link, its target is replaced. Returns 0, or an errno value. */
int save_file(const char *path, const char *bytes, size_t count, bool syncs);

#endif
