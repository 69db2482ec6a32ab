/* The search's static arrays, and the inner loop of bfs.pxi. */
#ifndef FLIPFAST_BFS_H
#define FLIPFAST_BFS_H

#include "cpu.h"

/* Each thread has its own copy, so there is no lock to wait for or to lose in a fork. */
static THREAD_LOCAL uint16_t static_queue[65536];
static THREAD_LOCAL uint8_t static_visited[65536];

/* Hides where a pointer came from, or GCC looks this thread's copy up again at every step of the search. */
static void *opaque(void *volatile pointer) { return pointer; }
#define bfs_queue ((uint16_t *)opaque(static_queue))
#define bfs_visited ((uint8_t *)opaque(static_visited))

/* Presses one button on queue[head:stop], and queues the boards that are new. Returns the new tail.
 * Two in three have been visited, so the loop is unrolled and laid out to run straight past those. */
INLINE size_t press_on_all(uint16_t *queue, size_t head, size_t stop, size_t tail, uint8_t *visited, size_t mask,
                           uint8_t mark) {
    UNROLLED
    for (size_t at = head; at < stop; at++) {
        size_t after = queue[at] ^ mask;
        if (rarely(!visited[after])) {
            visited[after] = mark;
            queue[tail++] = (uint16_t)after;
        }
    }
    return tail;
}

#endif
