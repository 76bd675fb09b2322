/* seaheat_probe: from its options to its parts. */
#include "probe/probe.h"

#include <sys/utsname.h>

#include "backend/device/devices.h"
#include "backend/engine.h"
#include "base/options.h"
#include "probe/latency/round_trip.h"

void seaheat_probe_options_init(seaheat_probe_options *options, size_t size)
{
    const seaheat_probe_options defaults = {
        .seconds = 0.3, .message_bytes = 64, .iterations = 1000, .timeout_seconds = 5};
    options_export(options, size, &defaults, sizeof defaults);
}

static seaheat_status check_seconds(const char *flag, double seconds, double most,
                                    seaheat_error *error)
{
    if (!(seconds > 0 && seconds <= most)) {
        return FAIL(error, SEAHEAT_ERROR_USAGE, "%s is %g, but must be above 0 and at most %g",
                    flag, seconds, most);
    }
    return SEAHEAT_OK;
}

static seaheat_status import_options(seaheat_probe_options *ours,
                                     const seaheat_probe_options *theirs, seaheat_error *error)
{
    seaheat_probe_options_init(ours, sizeof *ours);
    TRY(options_import(ours, sizeof *ours, theirs, error));
    TRY(check_seconds("--seconds", ours->seconds, 600, error));
    TRY(check_seconds("--timeout", ours->timeout_seconds, 3600, error));
    if (!ours->path) {
        ours->path = ".";
    }
    return check_messages(ours->message_bytes, ours->iterations, error);
}

seaheat_status run_part(probe *self, const char *name, int threads, thread_function function,
                        void *context, seaheat_error *error)
{
    self->work = (stage){.name = name};
    return run_threads(&self->run, &self->work, threads, function, context, error);
}

static seaheat_status run_probe(probe *self, seaheat_probe_kind kind, seaheat_error *error)
{
    struct utsname system;
    add_text(self->root, "version", seaheat_version());
    add_text(self->root, "host", uname(&system) == 0 ? system.nodename : NULL);
    switch (kind) {
    case SEAHEAT_PROBE_DEVICES:
        TRY(describe_processor(self, error));
        TRY(describe_file_system(self, error));
        return run_part(self, "checking devices", 1, describe_backends, self, error);
    case SEAHEAT_PROBE_BANDWIDTH:
        return probe_bandwidth(self, error);
    case SEAHEAT_PROBE_LATENCY:
        return probe_latency(self, error);
    }
    return FAIL(error, SEAHEAT_ERROR_USAGE, "there is no probe of kind %d", (int)kind);
}

seaheat_status probe_in(const char *plugin_folder, seaheat_probe_kind kind,
                        const seaheat_probe_options *options, const seaheat_run_options *run,
                        seaheat_finding **findings, seaheat_error *error)
{
    probe self = {.plugin_folder = plugin_folder};
    *findings = NULL;
    TRY(import_options(&self.options, options, error));
    TRY(run_options_import(&self.run, run, error));
    engine *backend; /* a probe refuses the back ends and device numbers that a job would */
    TRY(engine_open_in(plugin_folder, &self.run, &backend, error));
    engine_close(backend);
    if (self.run.dry_run) {
        return SEAHEAT_OK;
    }
    TRY(ALLOCATED(self.root = findings_begin(), error));
    const seaheat_status status = run_probe(&self, kind, error);
    arena_free(&self.memory);
    if (status != SEAHEAT_OK || !are_complete(self.root)) {
        seaheat_findings_free((seaheat_finding *)self.root);
        return status != SEAHEAT_OK ? status : OUT_OF_MEMORY(error);
    }
    *findings = (seaheat_finding *)self.root;
    return SEAHEAT_OK;
}

seaheat_status seaheat_probe(seaheat_probe_kind kind, const seaheat_probe_options *options,
                             const seaheat_run_options *run, seaheat_finding **findings,
                             seaheat_error *error)
{
    error = ERROR_OR_SPARE(error);
    char folder[PATH_MAX];
    default_plugin_folder(folder);
    return probe_in(folder, kind, options, run, findings, error);
}
