/* The search's static arrays, and the two inner loops of bfs.pxi. */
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

/* Loads a group before it stores any of it: on many machines a load waits for the addresses of earlier stores. */
SCALAR static void look_up(const int8_t *table, const uint16_t *boards, size_t count, int32_t *__restrict distances) {
    size_t whole = count - count % 8;
    for (size_t done = 0; done < whole; done += 8) {
        int32_t found[8];
        for (size_t n = 0; n < 8; n++) found[n] = table[boards[done + n]];
        for (size_t n = 0; n < 8; n++) distances[done + n] = found[n];
    }
    for (size_t n = whole; n < count; n++) distances[n] = table[boards[n]];
}

#endif
