/* Looks boards up in the table of distances that the search has built. */
#pragma once

#include "cpu.h"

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
