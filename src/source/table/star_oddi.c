#include "source/table/star_oddi.h"

#include <string.h>

#include "source/table/dates.h"

static bool names_a_channel(const row *comment)
{
    return strncmp(field_at(comment, 1), "Channel ", strlen("Channel ")) == 0;
}

seaheat_status read_star_oddi_names(const row *rows, int count, arena *memory, heading *found,
                                    seaheat_error *error)
{
    const row *data = rows;
    int channels = 0;
    for (; data < rows + count && is_comment(data); data++) {
        channels += names_a_channel(data);
    }
    if (channels == 0 || data == rows + count || !is_date(field_at(data, 1))) {
        return SEAHEAT_OK;
    }
    const char **names = arena_array(memory, (size_t)channels + 3, sizeof *names);
    if (!names) {
        return OUT_OF_MEMORY(error);
    }
    int named = 0;
    names[named++] = "Record";
    names[named++] = "Date";
    if (strchr(field_at(data, 2), ':')) {
        names[named++] = "Time";
    }
    for (const row *comment = rows; comment < data; comment++) {
        if (names_a_channel(comment)) {
            names[named++] = field_at(comment, 2);
            found->names = (row){names, named, comment->line};
        }
    }
    found->separator = '\t';
    found->samples = data;
    found->sample_count = (int)(rows + count - data);
    found->is_table = true;
    return SEAHEAT_OK;
}
