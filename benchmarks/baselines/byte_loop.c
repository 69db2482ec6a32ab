/* A single-threaded Flip Game solver: one pass over the bytes, and a table of all answers. */
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { BAD, SKIP, WHITE, BLACK };
static uint8_t distance[65536], kind[256], in[1 << 16];
static uint16_t queue[65536];
static char out[sizeof in];

int main(int argc, char **argv) {
    static const char texts[8][16] = {"0\n", "1\n", "2\n", "3\n", "4\n", "5\n", "6\n", "Impossible\n"};
    memset(distance, 7, sizeof distance);
    distance[0] = distance[0xffff] = 0, queue[1] = 0xffff;
    for (int head = 0, tail = 2; head < tail; head++)
        for (int bit = 1; bit <= 0x8000; bit <<= 1) {
            uint16_t next = queue[head] ^ (bit | bit << 4 | bit >> 4 | (bit & 0x7777) << 1 | (bit & 0xeeee) >> 1);
            if (distance[next] == 7) distance[next] = distance[queue[head]] + 1, queue[tail++] = next;
        }
    kind['w'] = WHITE, kind['b'] = BLACK, kind['\n'] = kind['\r'] = kind[' '] = SKIP;

    int file = argc > 1 ? open(argv[1], O_RDONLY) : 0;
    uint32_t board = 1; /* the 1 reaches bit 16 with the sixteenth cell; a board turned round has the same answer */
    for (ssize_t size; (size = read(file, in, sizeof in)) > 0;) {
        char *end = out;
        for (ssize_t i = 0; i < size; i++) {
            uint32_t k = kind[in[i]];
            if (k < WHITE) {
                if (k == BAD) return 2;
                continue;
            }
            board = 2 * board + (k & 1);
            if (board >> 16) {
                int d = distance[board & 0xffff];
                memcpy(end, texts[d], 16);
                end += d == 7 ? 11 : 2, board = 1;
            }
        }
        if (write(1, out, end - out) < 0) return 2;
    }
    return board != 1;
}
