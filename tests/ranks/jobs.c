/* Whole jobs on ranks that lie on any nodes, with any numbers of threads. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "ranks/threads_as_ranks.h"
#include "support/unit.h"

static char folder[] = "/tmp/seaheat-ranks-XXXXXX";
static const char *const inputs[] = {"contiguous", "fields"};

static int make_inputs(void **state)
{
    (void)state;
    seaheat_synth_options archive;
    seaheat_synth_options_init(&archive, sizeof archive);
    archive.rows = 7;
    archive.columns = 20;
    archive.last_year = archive.first_year + 3;
    archive.last_day = (seaheat_month_day){3, 20};
    bool is_made = mkdtemp(folder) && chdir(folder) == 0;
    for (int i = 0; i < 2 && is_made; i++) {
        archive.folder = inputs[i];
        archive.product = i == 0 ? SEAHEAT_PRODUCT_MCC2026 : SEAHEAT_PRODUCT_OISST;
        is_made = seaheat_synth(&archive, NULL, NULL) == SEAHEAT_OK;
    }
    return is_made ? 0 : -1;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static int remove_inputs(void **state)
{
    (void)state;
    return nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

typedef struct {
    seaheat_input_options input;
    seaheat_climatology_options settings;
    bool detects;
    const char *output;
    int threads[MOST_RANKS];
    int cancelling_rank; /* or -1 */
    seaheat_report reports[MOST_RANKS];
} job;

static bool cancel_computing(void *user, const char *stage, double fraction)
{
    (void)user;
    (void)fraction;
    return strcmp(stage, "climatology") != 0 && strcmp(stage, "detection") != 0;
}

static seaheat_status run_job(void *context, int rank, seaheat_ranks *ranks, seaheat_error *error)
{
    job *self = context;
    seaheat_run_options run;
    seaheat_run_options_init(&run, sizeof run);
    run.threads = self->threads[rank];
    run.memory_bytes = (uint64_t)1 << 36; /* all ranks count the whole process as theirs */
    run.ranks = ranks;
    run.progress = rank == self->cancelling_rank ? cancel_computing : NULL;
    seaheat_output_options output;
    seaheat_output_options_init(&output, sizeof output);
    output.path = self->output;
    seaheat_detect_options rules;
    seaheat_detect_options_init(&rules, sizeof rules);
    rules.events = self->output;
    rules.min_duration = 1;
    seaheat_report *report = &self->reports[rank];
    report->size = sizeof *report;
    return self->detects
               ? seaheat_detect(&self->input, &self->settings, &rules, &output, &run, report, error)
               : seaheat_climatology(&self->input, &self->settings, &output, &run, report, error);
}

static void choose_job(uint64_t *seed, job *subject, rank_trial *trial)
{
    *subject = (job){.detects = random_between(seed, 0, 1), .cancelling_rank = -1};
    seaheat_input_options_init(&subject->input, sizeof subject->input);
    subject->input.paths = &inputs[random_between(seed, 0, 1)];
    subject->input.path_count = 1;
    subject->input.fill_gaps = random_between(seed, 0, 3) == 0;
    subject->input.has_region = random_between(seed, 0, 2) == 0;
    subject->input.west = 300;
    subject->input.east = 100;
    subject->input.south = -10;
    subject->input.north = random_between(seed, 0, 1) ? 10 : 60; /* one row, or some */
    seaheat_climatology_options_init(&subject->settings, sizeof subject->settings);
    subject->settings.has_days = true;
    subject->settings.first_day = (seaheat_month_day){1, 15};
    subject->settings.last_day = (seaheat_month_day){3, 5};
    subject->settings.smooth = 5;
    *trial =
        (rank_trial){(int)random_between(seed, 2, MOST_RANKS), .job = run_job, .context = subject};
    for (int rank = 0; rank < trial->count; rank++) {
        trial->nodes[rank] = (int)random_between(seed, 5, 7);
        subject->threads[rank] = (int)random_between(seed, rank % 2 + 1, 4);
    }
}

static void assert_same_bytes(const char *first, const char *second)
{
    FILE *files[2] = {fopen(first, "rb"), fopen(second, "rb")};
    assert_true(files[0] && files[1]);
    for (int next = 0; next != EOF;) {
        next = fgetc(files[0]);
        assert_int_equal(next, fgetc(files[1]));
    }
    fclose(files[0]);
    fclose(files[1]);
}

static void assert_same_curves(const char *first, const char *second)
{
    seaheat_comparison *found = NULL;
    seaheat_error error;
    assert_ok(seaheat_compare(first, second, NULL, &found, &error), error);
    for (size_t i = 0; found && i < found->variable_count; i++) {
        const seaheat_difference *next = &found->variables[i];
        assert_true(next->pairs > 0 && next->largest == 0);
        assert_int_equal(next->missing[0] + next->missing[1], 0);
    }
    seaheat_comparison_free(found);
}

static void any_ranks_give_the_result_of_one_and_read_no_more(void **state)
{
    (void)state;
    static job subject;
    static rank_trial trial;
    uint64_t seed = 1;
    for (int number = 0; number < 16; number++) {
        choose_job(&seed, &subject, &trial);
        const char *alone = subject.output = subject.detects ? "alone.csv" : "alone.nc";
        seaheat_error error;
        assert_ok(run_job(&subject, 0, NULL, &error), error);
        const seaheat_report expected = subject.reports[0];
        subject.output = subject.detects ? "shared.csv" : "shared.nc";
        run_as_ranks(&trial);
        for (int rank = 0; rank < trial.count; rank++) {
            assert_ok(trial.statuses[rank], trial.errors[rank]);
            assert_int_equal(subject.reports[rank].events, expected.events);
            assert_true(subject.input.fill_gaps > 0 ||
                        subject.reports[rank].bytes_read == expected.bytes_read);
        }
        (subject.detects ? assert_same_bytes : assert_same_curves)(alone, subject.output);
    }
}

static void one_ranks_failure_is_that_of_all(void **state)
{
    (void)state;
    static job subject;
    static rank_trial trial;
    uint64_t seed = 2;
    for (int number = 0; number < 8; number++) {
        choose_job(&seed, &subject, &trial);
        subject.output = "failed.nc";
        const int failing = (int)random_between(&seed, 0, (size_t)trial.count - 1);
        const bool cancels = number % 2;
        subject.cancelling_rank = cancels ? failing : -1;
        subject.threads[failing] = cancels ? 1 : -1;
        run_as_ranks(&trial);
        for (int rank = 0; rank < trial.count; rank++) {
            assert_int_equal(trial.statuses[rank],
                             cancels ? SEAHEAT_CANCELLED : SEAHEAT_ERROR_USAGE);
            assert_non_null(
                strstr(trial.errors[rank].message, cancels ? "interrupted" : "--threads"));
        }
        assert_true(access("failed.nc", F_OK) != 0 && access(".failed.nc.partial", F_OK) != 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_ranks_give_the_result_of_one_and_read_no_more),
        cmocka_unit_test(one_ranks_failure_is_that_of_all),
    };
    return cmocka_run_group_tests(tests, make_inputs, remove_inputs);
}
