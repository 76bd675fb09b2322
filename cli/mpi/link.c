/* The latency probe's link, over MPI_COMM_WORLD. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch.h"

enum {
    PROBE_TAG = 1,
    SEND = 0,
    RECEIVE = 1
};

static MPI_Request requests[2];

static bool start_send(void *user, int peer, const void *data, size_t bytes)
{
    (void)user;
    return MPI_Isend(data, (int)bytes, MPI_BYTE, peer, PROBE_TAG, MPI_COMM_WORLD,
                     &requests[SEND]) == MPI_SUCCESS;
}

static bool start_receive(void *user, int peer, void *data, size_t bytes)
{
    (void)user;
    return MPI_Irecv(data, (int)bytes, MPI_BYTE, peer, PROBE_TAG, MPI_COMM_WORLD,
                     &requests[RECEIVE]) == MPI_SUCCESS;
}

static bool poll_requests(void *user, bool *are_done)
{
    (void)user;
    int flag = 0;
    MPI_Status statuses[2];
    const int code = MPI_Testall(2, requests, &flag, statuses);
    *are_done = flag;
    return code == MPI_SUCCESS;
}

/* A send cannot be called back, but nothing more is asked of MPI than to abort. */
static void abandon(void *user)
{
    (void)user;
    if (requests[RECEIVE] != MPI_REQUEST_NULL) {
        MPI_Cancel(&requests[RECEIVE]);
    }
}

/* Open MPI 4 claims CUDA if it was built with it, even where that is switched off, as it is in
 * conda-forge's. It would then crash on a device's memory. */
static bool is_cuda_switched_off(void)
{
    int threading;
    if (MPI_T_init_thread(MPI_THREAD_SERIALIZED, &threading) != MPI_SUCCESS) {
        return false;
    }
    int index;
    int count;
    int value = 0; /* it may fill only a bool's part of this */
    MPI_T_cvar_handle variable;
    bool is_off = false;
    if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &variable, &count) == MPI_SUCCESS) {
        is_off = MPI_T_cvar_read(variable, &value) == MPI_SUCCESS && value == 0;
        MPI_T_cvar_handle_free(&variable);
    }
    MPI_T_finalize();
    return is_off;
}

/* These extensions are looked up by name, since which of them there are varies with the MPI. */
static const char *find_device_backend(void)
{
    static const char *const queries[][2] = {
        {"MPIX_Query_cuda_support", "cuda"}, /* Open MPI and MPICH */
        {"MPIX_Query_rocm_support", "hip"},  /* Open MPI 5 */
        {"MPIX_Query_hip_support", "hip"},   /* MPICH 4 */
    };
    for (size_t i = 0; i < sizeof queries / sizeof queries[0]; i++) {
        void *symbol = dlsym(RTLD_DEFAULT, queries[i][0]);
        int (*is_supported)(void);
        memcpy(&is_supported, &symbol, sizeof is_supported);
        const bool is_cuda = strcmp(queries[i][1], "cuda") == 0;
        if (symbol && is_supported() == 1 && !(is_cuda && is_cuda_switched_off())) {
            return queries[i][1];
        }
    }
    return NULL;
}

const seaheat_link *launch_link(void)
{
    static seaheat_link link = {.size = sizeof link,
                                .start_send = start_send,
                                .start_receive = start_receive,
                                .poll = poll_requests,
                                .abandon = abandon};
    MPI_Comm_rank(MPI_COMM_WORLD, &link.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &link.count);
    link.device_backend = find_device_backend();
    requests[SEND] = requests[RECEIVE] = MPI_REQUEST_NULL;
    return &link;
}

void abort_ranks(const seaheat_error *error)
{
    if (launch_ranks()) {
        fprintf(stderr, "seaheat: %s\n", error->message);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}
