// The usual contest answer to the Flip Game, run once for each board of standard input.
#include <cstdio>
#include <cstring>
#include <queue>
#include <utility>

static bool visited[1 << 16];

static int flip(int board, int row, int col) {
    static const int down[] = {0, 0, 0, 1, -1}, right[] = {0, 1, -1, 0, 0};
    for (int i = 0; i < 5; i++) {
        int r = row + down[i], c = col + right[i];
        if (r >= 0 && r < 4 && c >= 0 && c < 4) board ^= 1 << (4 * r + c);
    }
    return board;
}

static int search(int start) {
    std::memset(visited, 0, sizeof visited);
    std::queue<std::pair<int, int>> queue;
    queue.push({start, 0});
    visited[start] = true;
    for (; !queue.empty(); queue.pop()) {
        auto [board, moves] = queue.front();
        if (board == 0 || board == 0xffff) return moves;
        for (int cell = 0; cell < 16; cell++) {
            int next = flip(board, cell / 4, cell % 4);
            if (!visited[next]) visited[next] = true, queue.push({next, moves + 1});
        }
    }
    return -1;
}

int main() {
    for (char cell;;) {
        int board = 0;
        for (int i = 0; i < 16; i++) {
            if (std::scanf(" %c", &cell) != 1) return 0;
            board |= (cell == 'b') << i;
        }
        int moves = search(board);
        moves < 0 ? std::puts("Impossible") : std::printf("%d\n", moves);
    }
}
