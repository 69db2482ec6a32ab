# Breadth-first search over boards of up to 16 cells, each a uint16. bfs.py is the twin.

cdef extern from "bfs.h" nogil:
    uint16_t* bfs_queue
    uint8_t* bfs_visited
    size_t press_on_all(uint16_t* queue, size_t head, size_t stop, size_t tail, uint8_t* visited, size_t mask,
                        uint8_t mark)

cdef extern from "look_up.h" nogil:
    void look_up(const int8_t* table, const uint16_t* boards, size_t count, int32_t* distances)

cdef struct rules:
    uint16_t masks[16]
    int buttons, cells
    uint16_t goal, other_goal


cdef size_t bfs(uint16_t start, const rules* game, bint stop_at_goal) noexcept nogil:
    """Queue the boards that `start` leads to, nearest first. Returns how many there are.

    Each level tries the last button first, on the boards that were reached by later buttons alone. That keeps the
    queue in tie-break order. A board's `visited` is 1 + the button that led to it.
    """
    cdef uint16_t* queue = bfs_queue
    cdef uint8_t* visited = bfs_visited
    cdef size_t ends[16]  # where, in this level, the boards reached by later buttons end
    cdef size_t head = 0, tail = 1, level_end, stop
    cdef int button

    memset(visited, 0, 1 << game.cells)
    queue[0] = start
    visited[start] = game.buttons + 1
    for button in range(game.buttons):
        ends[button] = 1
    while head < tail:
        level_end = tail
        for button in reversed(range(game.buttons)):
            if stop_at_goal and (visited[game.goal] or visited[game.other_goal]):
                return tail
            stop = ends[button]
            ends[button] = tail
            tail = press_on_all(queue, head, stop, tail, visited, game.masks[button], button + 1)
        head = level_end
    return tail


cdef uint16_t presses_to(uint16_t board, const rules* game) noexcept nogil:
    """Walk back from a board that `bfs` has visited."""
    cdef const uint8_t* visited = bfs_visited
    cdef uint16_t presses = 0
    cdef int button = visited[board] - 1
    while button < game.buttons:
        presses |= 1 << button
        board ^= game.masks[button]
        button = visited[board] - 1
    return presses


cdef void set_rules(rules* game, masks, goals, int cells):
    if len(masks) > 16 or cells > 16:
        raise ValueError("the search takes 16 cells and 16 buttons")
    game.buttons = len(masks)
    game.cells = cells
    game.goal = goals[0]
    game.other_goal = goals[len(goals) - 1]
    for button in range(game.buttons):
        game.masks[button] = masks[button]


cdef class Bfs:
    cdef rules game

    def __init__(self, masks, goals, int cells):
        set_rules(&self.game, masks, goals, cells)

    def solve(self, const uint8_t[::1] boards, int wanted):
        cdef size_t n, at, count = boards.shape[0] // 2
        cdef AnswerBuffers out = AnswerBuffers(count, 2, WANT_PRESSES)
        cdef const uint16_t* starts = <const uint16_t*>&boards[0]
        cdef uint16_t* presses = <uint16_t*>out.presses
        cdef const uint16_t* queue = bfs_queue
        with nogil:
            for n in range(count):
                bfs(starts[n], &self.game, True)
                out.distances[n] = -1
                presses[n] = 0
                if bfs_visited[self.game.goal] or bfs_visited[self.game.other_goal]:
                    at = 0
                    while queue[at] != self.game.goal and queue[at] != self.game.other_goal:
                        at += 1  # the first goal in the queue wins
                    presses[n] = presses_to(queue[at], &self.game)
                    out.distances[n] = count_bits(presses[n])
        return out.result()


cdef class Table:
    cdef int8_t distances[65536]  # any uint16 is inside, whatever a caller's buffer holds
    cdef uint16_t presses[65536]

    def __init__(self, masks, goals, int cells):
        cdef rules game
        cdef uint16_t board, presses
        cdef size_t n
        set_rules(&game, masks, goals, cells)
        memset(self.distances, -1, sizeof(self.distances))
        for n in reversed(range(bfs(0, &game, False))):
            presses = presses_to(bfs_queue[n], &game)
            for board in (bfs_queue[n] ^ game.goal, bfs_queue[n] ^ game.other_goal):
                self.distances[board] = count_bits(presses)
                self.presses[board] = presses

    def solve(self, const uint8_t[::1] boards, int wanted):
        cdef size_t n, count = boards.shape[0] // 2
        cdef AnswerBuffers out = AnswerBuffers(count, 2, wanted)
        cdef const uint16_t* keys = <const uint16_t*>&boards[0]
        cdef uint16_t* presses = <uint16_t*>out.presses
        with nogil:
            look_up(self.distances, keys, count, out.distances)
            if presses:
                for n in range(count):
                    presses[n] = self.presses[keys[n]]
        return out.result()
