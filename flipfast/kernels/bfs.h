/* The search's static arrays, and the two inner loops of bfs.pxi.
 * Both load a group before they store any of it: on many machines a load waits for the addresses of earlier stores. */
#ifndef FLIPFAST_BFS_H
#define FLIPFAST_BFS_H

#include "cpu.h"

/* Each thread has its own copy, so there is no lock to wait for or to lose in a fork. */
static THREAD_LOCAL uint16_t static_queue[65536 + 1]; /* one more for `queue_unvisited` to scribble on */
static THREAD_LOCAL uint8_t static_visited[65536];

/* Hides where a pointer came from, or GCC looks this thread's copy up again at every step of the search. */
static void *opaque(void *volatile pointer) { return pointer; }
#define bfs_queue ((uint16_t *)opaque(static_queue))
#define bfs_visited ((uint8_t *)opaque(static_visited))

/* Every board is written, and the tail moves on only past a new one: a branch on that would often be mispredicted. */
INLINE size_t queue_group(uint16_t *queue, size_t head, size_t count, size_t tail, const uint8_t *visited,
                          uint16_t mask) {
    size_t after[8], is_new[8];
    for (size_t n = 0; n < count; n++) {
        after[n] = queue[head + n] ^ mask;
        is_new[n] = !visited[after[n]];
    }
    for (size_t n = 0; n < count; n++) {
        queue[tail] = (uint16_t)after[n];
        tail += is_new[n];
    }
    return tail;
}

/* Presses one button on queue[head:stop], and queues the boards that are new. Returns the new tail.
 * One button takes different boards to different boards, so they need not be marked as visited until afterwards. */
INLINE size_t queue_unvisited(uint16_t *queue, size_t head, size_t stop, size_t tail, const uint8_t *visited,
                              uint16_t mask) {
    for (; head + 8 <= stop; head += 8) tail = queue_group(queue, head, 8, tail, visited, mask);
    for (; head < stop; head++) tail = queue_group(queue, head, 1, tail, visited, mask);
    return tail;
}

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
