/* Finding the separator and the names of the columns, below whatever titles a file starts with. */
#ifndef SEAHEAT_ARCHIVE_TABLE_HEADING_H
#define SEAHEAT_ARCHIVE_TABLE_HEADING_H

#include "archive/table/sheet.h"

typedef struct {
    char separator;
    row names;
    row units;  /* has no fields where the file has no such row */
    row first;  /* of the data */
    row sample; /* one of the data's first rows; with a number, if any has one */
} heading;

seaheat_status find_heading(sheet *source, arena *memory, heading *found, seaheat_error *error);

#endif
