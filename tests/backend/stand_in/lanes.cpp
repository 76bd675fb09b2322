/* Each thread of a block has a stack of its own, and runs alone until it must meet others. They
 * take their turns upwards or downwards at random, so a missing barrier gives wrong numbers
 * whichever thread should have come first. Unlike a card, a wave's vote also orders memory here. */
#include "lanes.h"

#include <setjmp.h>
#include <time.h>
#include <ucontext.h>

#include "backend/reverse_bits.h"
#include "base/random.h"

/* No multiple of a page, or the tops of all stacks would share the cache's sets. */
#define STACK_BYTES (64 * 1024 + 320)

dim3 threadIdx, blockIdx, blockDim, gridDim;

/* The linker's bounds of all that is __shared__. */
extern char __start_shared_memory[], __stop_shared_memory[];

enum thread_state {
    READY,
    AT_BARRIER,
    AT_BALLOT,
    AT_READ,
    ENDED
};

struct fiber {
    jmp_buf place;
    bool has_stack;
    dim3 index;
    thread_state state;
    uint64_t value; /* that it brings to a meeting, and then that it takes away */
    int read_lane;
};

static fiber fibers[MOST_BLOCK_THREADS];
static char stacks[MOST_BLOCK_THREADS][STACK_BYTES];
static fiber *running;
static jmp_buf scheduler;
static const std::function<void()> *running_kernel;

/* swapcontext would make a system call each time. */
static __attribute__((noinline)) void jump(jmp_buf from, jmp_buf to)
{
    if (_setjmp(from) == 0) {
        _longjmp(to, 1);
    }
}

static uint64_t wait_as(thread_state state, uint64_t value)
{
    running->state = state;
    running->value = value;
    jump(running->place, scheduler);
    return running->value;
}

static void run_kernels_for_ever()
{
    for (;;) {
        (*running_kernel)();
        wait_as(ENDED, 0);
    }
}

static __attribute__((noinline)) void start_on_own_stack(fiber *thread)
{
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stacks[thread - fibers];
    context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&context, run_kernels_for_ever, 0);
    thread->has_stack = true;
    if (_setjmp(scheduler) == 0) {
        setcontext(&context);
    }
}

static void give_turns(int count)
{
    static uint64_t random = 1;
    const bool goes_up = random_next(&random) % 2 == 0;
    for (int i = 0; i < count; i++) {
        running = &fibers[goes_up ? i : count - 1 - i];
        threadIdx = running->index;
        if (!running->has_stack) {
            start_on_own_stack(running);
        } else if (running->state == READY) {
            jump(scheduler, running->place);
        }
    }
}

static bool are_all(thread_state state, const fiber *first, int count)
{
    for (int i = 0; i < count; i++) {
        if (first[i].state != state || first[i].read_lane != first->read_lane) {
            return false;
        }
    }
    return true;
}

/* Ends the meeting, if all have come to it. */
static bool release(thread_state meeting, fiber *first, int count)
{
    if (!are_all(meeting, first, count) || first->read_lane >= count) {
        return false;
    }
    uint64_t votes = 0;
    for (int i = 0; i < count; i++) {
        votes |= (uint64_t)(first[i].value != 0) << i % warpSize;
    }
    const uint64_t outcome = meeting == AT_READ ? first[first->read_lane].value : votes;
    for (int i = 0; i < count; i++) {
        first[i].state = READY;
        first[i].value = outcome;
        first[i].read_lane = 0;
    }
    return true;
}

static bool release_any(int count)
{
    bool has_released = release(AT_BARRIER, fibers, count);
    for (int first = 0; first < count; first += warpSize) {
        const int lanes = count - first < warpSize ? count - first : warpSize;
        has_released |= release(AT_BALLOT, &fibers[first], lanes);
        has_released |= release(AT_READ, &fibers[first], lanes);
    }
    return has_released;
}

static bool run_block(int count)
{
    memset(__start_shared_memory, 0x41, __stop_shared_memory - __start_shared_memory);
    for (int i = 0; i < count; i++) {
        fibers[i].state = READY;
    }
    do {
        give_turns(count);
    } while (release_any(count));
    return are_all(ENDED, fibers, count);
}

static dim3 index_within(dim3 shape, size_t number)
{
    return dim3(number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y);
}

/* Backwards, so that a block which counts on an earlier one shows. */
bool run_kernel(dim3 blocks, dim3 threads, const std::function<void()> &kernel)
{
    const int count = threads.x * threads.y * threads.z;
    running_kernel = &kernel;
    gridDim = blocks;
    blockDim = threads;
    for (int i = 0; i < count; i++) {
        fibers[i].index = index_within(threads, i);
    }
    for (size_t block = (size_t)blocks.x * blocks.y * blocks.z; block-- > 0;) {
        blockIdx = index_within(blocks, block);
        if (!run_block(count)) {
            return false;
        }
    }
    return true;
}

void __syncthreads()
{
    wait_as(AT_BARRIER, 0);
}

int __syncthreads_or(int vote)
{
    return wait_as(AT_BARRIER, vote) != 0;
}

unsigned long long __ballot(int vote)
{
    return wait_as(AT_BALLOT, vote);
}

int __builtin_amdgcn_readlane(int value, int lane)
{
    running->read_lane = lane;
    return (int)wait_as(AT_READ, value);
}

unsigned __brev(unsigned bits)
{
    return reverse_bits(bits);
}

unsigned atomicMax(unsigned *place, unsigned value)
{
    const unsigned before = *place;
    *place = before > value ? before : value;
    return before;
}

/* In nanoseconds. */
long long wall_clock64()
{
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
