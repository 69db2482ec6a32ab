/* The static arrays of the breadth-first search, and its three inner loops, which are unrolled for speed.
 * The search itself is in bfs.pxi. */
#pragma once

#include "cpu.h"

/* A board is a uint16, so each array has a place for every board. Between searches, `visited` is all 0.
 * Each thread has its own copy, so there is no lock to wait for or to lose in a fork. */
static THREAD_LOCAL uint16_t static_queue[65536];
static THREAD_LOCAL uint8_t static_visited[65536];

/* Returns its argument, but hides it from GCC, which would otherwise look up this thread's copy at every step. */
static void *opaque(void *volatile pointer) { return pointer; }
#define bfs_queue ((uint16_t *)opaque(static_queue))
#define bfs_visited ((uint8_t *)opaque(static_visited))

/* Presses one button on each board of queue[head:stop], and queues the boards that are new. Returns the new tail.
 * A press is one XOR with the button's mask. A new board gets `mark`, which records the button, in `visited`. */
INLINE size_t press_on_all(uint16_t *queue, size_t head, size_t stop, size_t tail, uint8_t *visited, size_t mask,
                           uint8_t mark) {
    UNROLLED
    for (size_t at = head; at < stop; at++) {
        size_t after = queue[at] ^ mask;
        if (!visited[after]) {
            visited[after] = mark;
            queue[tail++] = (uint16_t)after;
        }
    }
    return tail;
}

/* Returns the first place in queue[at:tail] whose board, XORed with `difference`, is visited, or else `tail`. */
INLINE size_t find_meeting(const uint16_t *queue, size_t at, size_t tail, const uint8_t *visited, size_t difference) {
    UNROLLED
    for (; at < tail; at++)
        if (visited[queue[at] ^ difference]) break;
    return at;
}

/* Clears the marks of all the boards in the queue. That is quicker than clearing the whole array. */
INLINE void clear_visited(const uint16_t *queue, size_t tail, uint8_t *visited) {
    UNROLLED
    for (size_t at = 0; at < tail; at++) visited[queue[at]] = 0;
}
