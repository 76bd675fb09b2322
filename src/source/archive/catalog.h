/* The files of an input: which hold its data, for which days, and which are at fault. A caller's
 * array counts as one file, so that all that is done with files is done with it too. */
#ifndef SEAHEAT_SOURCE_ARCHIVE_CATALOG_H
#define SEAHEAT_SOURCE_ARCHIVE_CATALOG_H

#include <stdatomic.h>

#include "base/water.h"
#include "base/words.h"
#include "cf/companions.h"
#include "seaheat_array.h"
#include "source/archive/paths.h"
#include "source/day_filter.h"
#include "source/table/table.h"

typedef enum {
    FILE_UNOPENED, /* its name dates it, and the job does not need that day */
    FILE_USABLE,
    FILE_BYSTANDER,  /* such as checksums, notes and earlier results */
    FILE_OTHER_DATA, /* netCDF without the variable, and named unlike the rest */
    FILE_DAMAGED,
    FILE_UNSUITABLE /* whole, but with another grid, say */
} file_state;

typedef struct {
    found_file found;
    input_file *handle;
    file_version version; /* once surveyed */
    file_state state;
    const char *fault; /* "PATH: cause", if damaged or unsuitable */
    bool is_dated_by_name;
    int name_day;
    time_steps times;
    temperature_scale scale; /* of its units */
    field values;
    companion_list companions;
    const table_series *table;  /* of a CSV, whose values are all in memory; otherwise NULL */
    atomic_bool failed_to_read; /* its values, though its header was whole */
    arena memory;
} source_file;

/* The main file settles the variable, grid, units and calendar; the others are held to it. */
typedef struct {
    const seaheat_input_options *input;
    const seaheat_run_options *run;
    bool latitude_first;        /* makes latitude the rows, whatever the stored order */
    const seaheat_array *array; /* NULL for files */
    arena memory;
    file_pool *pool;
    source_file *files;
    size_t file_count;
    seaheat_text_list superseded; /* preliminary files, which are none of those */

    const source_file *main_file;
    quantity_names names;   /* of the variable */
    quantity_kind quantity; /* as the variable's names have it */
    calendar_kind calendar;
    grid grid; /* of one layer */
    size_t levels;
    grid stack;         /* all members, and all levels if the job keeps them */
    grid kept;          /* of those, the job's layers */
    const char *member; /* the name of the one that is picked, or NULL */
    uint64_t
        deflated_bytes; /* of its values in all layers, once inflated; 0 unless they are deflated */
    double level_coordinate; /* of the chosen one; NaN where there is none */
    field mask;
} catalog;

/* Lists the files and reads the main file. `self` comes with its first three members set. */
seaheat_status catalog_open(catalog *self, seaheat_error *error);

/* Opens every file that may hold a wanted day, unless an earlier survey has. A file's fault is kept
 * with it, and is no failure. */
seaheat_status catalog_survey(catalog *self, const day_filter *wanted, seaheat_error *error);

/* The first file in that state, or NULL, and how many there are. */
const source_file *first_in_state(const catalog *files, file_state state, size_t *count);

void catalog_close(catalog *self);

/* Fails, since the input has no latitude and longitude for that flag. */
seaheat_status refuse_placeless(const catalog *self, const char *flag, seaheat_error *error);

/* In survey.c: keeps a copy of the file's fault. Fails only when memory runs out. */
seaheat_status blame_file(source_file *file, const char *fault, seaheat_error *error);

/* In csv_source.c: if the input is tables, reads them and makes the first the main file. */
seaheat_status adopt_csv(catalog *self, seaheat_error *error);

/* In array.c: makes the array the only file. */
seaheat_status adopt_array(catalog *self, seaheat_error *error);

/* In main_file.c: chooses the main file, and fills in what it settles. */
seaheat_status find_main_file(catalog *self, seaheat_error *error);

/* In survey.c: reads a file's header. Close it in any case. */
seaheat_status open_source(const catalog *self, const source_file *file, open_file *opened,
                           seaheat_error *error);
void close_source(open_file *opened);

/* In survey.c: whether a file that was found in a folder is a climatology. */
bool is_earlier_result(const source_file *file, const header *contents);

/* Ocean models call it no more than "temp", as a logger does. */
static inline bool holds_water(const catalog *self)
{
    const bool is_presumed = self->array || grid_cells(&self->grid) == 1 ||
                             has_word(self->names.name, "temp temperature theta");
    return is_water_temperature(self->input->quantity, self->quantity, is_presumed);
}

static inline bool is_netcdf(const catalog *self)
{
    return !self->array && !self->main_file->table;
}

static inline layer_choice chosen_layers(const catalog *self)
{
    const seaheat_input_options *input = self->input;
    return (layer_choice){.member = input->member < 0 ? 0 : (size_t)input->member,
                          .level = input->level < 0 ? 0 : (size_t)input->level,
                          .levels = level_count(&self->kept)};
}

/* In survey.c: finds the temperature's axes, in the order of the catalog's grid once it has one. */
seaheat_status orient_source(const catalog *self, open_file *opened, const variable *source,
                             seaheat_error *error);

/* In survey.c: the temperature's, with --missing. */
seaheat_status read_source_coding(const catalog *self, const open_file *opened,
                                  value_coding *coding, seaheat_error *error);

/* In survey.c: gives one file its state. Thread-safe. Fails only for lack of resources. */
seaheat_status survey_file(const catalog *self, source_file *file, seaheat_error *error);

#endif
