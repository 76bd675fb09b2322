#include "mpi/transport.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#include "console.h"

enum {
    PIECE_BYTES = 1 << 30 /* MPI counts in int */
};

/* MPI's own wait spins, on a core that the rank's threads, or a busy rank, could use. */
static void wait_politely(int count, MPI_Request *requests)
{
    const double start = MPI_Wtime();
    int is_done;
    for (MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE); !is_done;
         MPI_Testall(count, requests, &is_done, MPI_STATUSES_IGNORE)) {
        const double waited = MPI_Wtime() - start;
        if (waited > 100e-6) {
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * fmin(waited / 32, 1e-3))}, NULL);
        }
    }
}

bool gather_over_mpi(void *user, const void *own, void *all, size_t bytes)
{
    (void)user;
    MPI_Request request;
    MPI_Iallgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD, &request);
    wait_politely(1, &request);
    return true; /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Testall */
}

static size_t piece_count(const seaheat_packet *packets, size_t count)
{
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++) {
        pieces += (packets[i].bytes + PIECE_BYTES - 1) / PIECE_BYTES;
    }
    return pieces;
}

/* Returns the next free request. */
static MPI_Request *post(const seaheat_packet *packets, size_t count, bool sends,
                         MPI_Request *request)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t done = 0; done < packets[i].bytes; done += PIECE_BYTES) {
            char *piece = (char *)packets[i].data + done;
            const size_t left = packets[i].bytes - done;
            const int bytes = left < PIECE_BYTES ? (int)left : PIECE_BYTES;
            if (sends) {
                MPI_Isend(piece, bytes, MPI_BYTE, packets[i].rank, 0, MPI_COMM_WORLD, request++);
            } else {
                MPI_Irecv(piece, bytes, MPI_BYTE, packets[i].rank, 0, MPI_COMM_WORLD, request++);
            }
        }
    }
    return request;
}

bool exchange_over_mpi(void *user, const seaheat_packet *sends, size_t send_count,
                       const seaheat_packet *receives, size_t receive_count)
{
    (void)user;
    const size_t count = piece_count(sends, send_count) + piece_count(receives, receive_count);
    MPI_Request *requests = allocated(calloc(count + 1, sizeof(MPI_Request)));
    post(sends, send_count, true, post(receives, receive_count, false, requests));
    wait_politely((int)count, requests);
    free(requests);
    return true;
}
