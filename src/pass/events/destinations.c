#include "pass/events/destinations.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/random.h"
#include "base/ranks.h"
#include "output/csv.h"
#include "product/provenance.h"

static const char *const flags[DESTINATION_COUNT] = {"--events",
                                                     "--annual",
                                                     "the trends of --annual",
                                                     "--daily",
                                                     "--save-climatology",
                                                     "--coverage",
                                                     "--tracks",
                                                     "--objects",
                                                     "--labels",
                                                     "--latest",
                                                     "the state of --update"};

static bool same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_ino == b.st_ino &&
           a.st_dev == b.st_dev;
}

/* Neither need exist yet. */
static bool same_place(const char *first, const char *second)
{
    const char *paths[2] = {first, second};
    char folders[2][PATH_MAX];
    for (int i = 0; i < 2; i++) {
        snprintf(folders[i], PATH_MAX, "%.*s.", (int)(file_name(paths[i]) - paths[i]), paths[i]);
    }
    return same_file(first, second) ||
           (strcmp(file_name(first), file_name(second)) == 0 && same_file(folders[0], folders[1]));
}

static seaheat_status open_output(destinations *self, int which, const seaheat_run_options *run,
                                  seaheat_error *error)
{
    const char *path = self->paths[which];
    if (!*path) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "%s names no file", flags[which]);
    }
    for (int other = 0; other < which; other++) {
        if (self->paths[other] && same_place(self->paths[other], path)) {
            return FAIL(error, SEAHEAT_ERROR_USAGE,
                        "%s: would hold both %s and %s; name a file for each", path, flags[other],
                        flags[which]);
        }
    }
    return staging_open(path, OUTPUT_FILE, run, &self->stagings[which], error);
}

/* The name follows from the output's place, so that jobs can share a scratch folder, and so that a
 * job finds and removes what a killed one left. */
static seaheat_status open_scratch(destinations *self, staging *beside, const char *folder,
                                   const seaheat_run_options *run, seaheat_error *error)
{
    const uint64_t hash = hash_text(0, beside->folder);
    const short_text name = short_print("seaheat-scratch-%016llx", (unsigned long long)hash);
    const char *output = beside->given;
    const char *path = folder && *folder
                           ? arena_print(&self->memory, "%s/%s", folder, name.text)
                           : arena_print(&self->memory, "%.*s%s", (int)(file_name(output) - output),
                                         output, name.text);
    return path ? staging_open(path, OUTPUT_FILE, run, &self->scratch, error)
                : OUT_OF_MEMORY(error);
}

seaheat_status destinations_open(destinations *self, const seaheat_detect_options *rules,
                                 const seaheat_run_options *run, seaheat_error *error)
{
    self->paths[TO_EVENTS] = rules->events;
    self->paths[TO_ANNUAL] = rules->annual;
    self->paths[TO_DAILY] = rules->daily;
    self->paths[TO_CURVES] = rules->save_climatology;
    self->paths[TO_COVERAGE] = rules->coverage;
    self->paths[TO_TRACKS] = rules->tracks;
    self->paths[TO_OBJECTS] = rules->objects;
    self->paths[TO_LABELS] = rules->labels;
    self->paths[TO_LATEST] = rules->latest;
    if (is_csv_path(rules->annual)) {
        const char *extension = strrchr(rules->annual, '.');
        self->paths[TO_TRENDS] =
            arena_print(&self->memory, "%.*s_trends%s", (int)(extension - rules->annual),
                        rules->annual, extension);
        if (!self->paths[TO_TRENDS]) {
            return OUT_OF_MEMORY(error);
        }
    }
    for (int which = 0; which < DESTINATION_COUNT; which++) {
        if (which == TO_STATE && rules->updates && self->scratch) {
            self->paths[which] = arena_print(&self->memory, "%s.state", self->all.output);
            TRY(ALLOCATED(self->paths[which], error));
        }
        if (!self->paths[which]) {
            continue;
        }
        TRY(open_output(self, which, run, error));
        if (!self->scratch) {
            TRY(open_scratch(self, self->stagings[which], rules->scratch, run, error));
            self->all = (job_stagings){{self->scratch}, 1, self->stagings[which]->given};
        }
        self->all.items[self->all.count++] = self->stagings[which];
    }
    return SEAHEAT_OK;
}

seaheat_status destinations_open_annex(destinations *self, const seaheat_run_options *run,
                                       seaheat_error *error)
{
    const char *path = arena_print(&self->memory, "%s-annex", self->scratch->given);
    if (!path) {
        return OUT_OF_MEMORY(error);
    }
    TRY(staging_open(path, OUTPUT_FILE, run, &self->annex, error));
    if (!is_leader(run)) {
        self->annex->is_reused = true;
    }
    return SEAHEAT_OK;
}

bool scratch_shares_a_disk(const destinations *self)
{
    struct stat own;
    struct stat other;
    for (int which = 0; which < DESTINATION_COUNT; which++) {
        if (self->stagings[which] && stat(self->scratch->folder, &own) == 0 &&
            stat(self->stagings[which]->folder, &other) == 0 && own.st_dev == other.st_dev) {
            return true;
        }
    }
    return false;
}

static bool is_part_of(const saved_result *saved, const char *path)
{
    bool is_part = false;
    for (size_t i = 0; i < saved_file_count(saved); i++) {
        is_part = is_part || same_file(file_path(saved_file(saved, i)), path);
    }
    return is_part;
}

seaheat_status destinations_check(const destinations *self, const day_source *source,
                                  const saved_result *saved, seaheat_error *error)
{
    const size_t cells = grid_cells(source->facts->grid);
    for (int which = 0; which < DESTINATION_COUNT; which++) {
        const char *path = self->paths[which];
        if (!path) {
            continue;
        }
        if ((which == TO_DAILY || which == TO_CURVES) && is_csv_path(path) && cells > 1) {
            const seaheat_input_options *input = source->facts->input;
            const bool are_series = input->has_point || input->sites || input->area_mean;
            return FAIL(error, SEAHEAT_ERROR_INPUT,
                        "%s: CSV holds one series, but the input has %zu cells; %swrite a .nc file",
                        path, cells, are_series ? "" : "pass --point or --area-mean, or ");
        }
        TRY(protect_inputs(source, path, error));
        if (saved && is_part_of(saved, path)) {
            return FAIL(error, SEAHEAT_ERROR_OUTPUT,
                        "%s: is the climatology, and is never overwritten; name another output",
                        path);
        }
    }
    return SEAHEAT_OK;
}

void destinations_close(destinations *self)
{
    staging_close(self->annex);
    staging_close(self->scratch);
    for (int which = 0; which < DESTINATION_COUNT; which++) {
        staging_close(self->stagings[which]);
    }
    arena_free(&self->memory);
    *self = (destinations){0};
}
