/*
 * libseaheat's probes: what a machine has, whether it works, and how fast its links are.
 *
 * A probe gives a tree of findings, which `seaheat probe --json` prints as it is. docs/probe.md
 * names them. Later versions may add findings, so look for them by name.
 */
#ifndef SEAHEAT_PROBE_H
#define SEAHEAT_PROBE_H

#include "seaheat.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SEAHEAT_MAX_LATENCY_BYTES 65536
#define SEAHEAT_MAX_LATENCY_ITERATIONS 1000000

typedef enum {
    SEAHEAT_PROBE_DEVICES = 0,
    SEAHEAT_PROBE_BANDWIDTH = 1,
    SEAHEAT_PROBE_LATENCY = 2
} seaheat_probe_kind;

/* Messages between the processes of one latency probe, as MPI can pass them. Calls come on the
 * thread that called the probe, and return false on failure. None of them may wait for the peer. */
typedef struct {
    size_t size; /* sizeof(seaheat_link) */
    int rank;    /* from 0 */
    int count;
    const char *device_backend; /* "cuda" or "hip" if it takes that one's memory too, or NULL */
    /* At most one send and one receive are under way at a time. */
    bool (*start_send)(void *user, int peer, const void *data, size_t bytes);
    bool (*start_receive)(void *user, int peer, void *data, size_t bytes);
    bool (*poll)(void *user, bool *are_done);
    /* Gives up what is under way, whose memory is then freed. No call follows. */
    void (*abandon)(void *user);
    void *user;
} seaheat_link;

typedef struct {
    size_t size;
    /* Devices: the path whose file system is described. Bandwidth: a folder in which to time
     * writing, which is left as it was. NULL: the current folder. */
    const char *path;

    const seaheat_input_options *input; /* bandwidth: an archive to read, or NULL */
    double seconds;                     /* that each of its measurements takes, 0.3 */

    size_t message_bytes;   /* latency: a multiple of 8, 64 */
    int iterations;         /* 1000 */
    double timeout_seconds; /* for each echo, 5 */
    /* Or NULL. Every rank calls the probe, and rank 0 gets the figures. */
    const seaheat_link *link;
} seaheat_probe_options;

SEAHEAT_API void seaheat_probe_options_init(seaheat_probe_options *options, size_t size);

typedef enum {
    SEAHEAT_FINDING_GROUP = 0, /* of findings with names */
    SEAHEAT_FINDING_LIST = 1,  /* of findings without */
    SEAHEAT_FINDING_TEXT = 2,
    SEAHEAT_FINDING_NUMBER = 3
} seaheat_finding_kind;

/* This one will not grow, so you may build a tree yourself, as from saved JSON. */
typedef struct seaheat_finding {
    seaheat_finding_kind kind;
    const char *name;
    const char *text;
    double number;
    const struct seaheat_finding *first; /* in a group or list */
    const struct seaheat_finding *next;
} seaheat_finding;

/* What the machine lacks, and what fails on it, are findings: such a group has the "state" "absent"
 * or "failed", and a "reason". A back end that `run` names must be there. A dry run only checks
 * the options, and gives NULL. Free the findings with the next function. */
SEAHEAT_API seaheat_status seaheat_probe(seaheat_probe_kind kind,
                                         const seaheat_probe_options *options,
                                         const seaheat_run_options *run, seaheat_finding **findings,
                                         seaheat_error *error);
SEAHEAT_API void seaheat_findings_free(seaheat_finding *findings);

/* A dry run of seaheat_climatology for one process, whose report has the seconds that the job is
 * expected to take. `bandwidth` is what that probe found on this machine, for an input stored
 * alike. */
SEAHEAT_API seaheat_status seaheat_predict_climatology(
    const seaheat_input_options *input, const seaheat_climatology_options *options,
    const seaheat_output_options *output, const seaheat_run_options *run,
    const seaheat_finding *bandwidth, seaheat_report *report, seaheat_error *error);

#ifdef __cplusplus
}
#endif

#endif
