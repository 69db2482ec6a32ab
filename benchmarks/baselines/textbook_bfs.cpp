// The Flip Game as a contestant would solve it: for each board, a breadth-first search with std::queue and a bool
// visited array, which works out the neighbours of a cell at each step.
#include <cstdio>
#include <cstring>
#include <queue>
#include <utility>

static bool visited[1 << 16];

static int flip(int board, int row, int col) {
    static const int steps[5][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (const auto &step : steps) {
        int r = row + step[0], c = col + step[1];
        if (r >= 0 && r < 4 && c >= 0 && c < 4) board ^= 1 << (4 * r + c);
    }
    return board;
}

static int fewest_flips(int start) {
    std::memset(visited, 0, sizeof visited);
    std::queue<std::pair<int, int>> queue;
    queue.push({start, 0});
    visited[start] = true;
    while (!queue.empty()) {
        auto [board, flips] = queue.front();
        queue.pop();
        if (board == 0 || board == 0xffff) return flips;
        for (int row = 0; row < 4; row++)
            for (int col = 0; col < 4; col++) {
                int next = flip(board, row, col);
                if (!visited[next]) {
                    visited[next] = true;
                    queue.push({next, flips + 1});
                }
            }
    }
    return -1;
}

int main(int argc, char **argv) {
    std::FILE *file = argc > 1 ? std::fopen(argv[1], "r") : stdin;
    char cell;
    for (int board = 0, cells = 0; std::fscanf(file, " %c", &cell) == 1;) {
        board |= (cell == 'b') << cells;
        if (++cells < 16) continue;
        int flips = fewest_flips(board);
        if (flips < 0) std::puts("Impossible");
        else std::printf("%d\n", flips);
        board = cells = 0;
    }
}
