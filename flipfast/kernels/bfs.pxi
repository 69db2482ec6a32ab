# The heart of flipfast: a breadth-first search (BFS) over boards of up to 16 cells. bfs.py is its pure-Python twin.
#
# A board is a uint16, with cell (row, col) in bit 4 * row + col. Each cell is also a button. Pressing it flips a cross
# of cells, which is one XOR with the button's mask. core/puzzle.py computes the masks. For the 4x4 game they are:
#
#     0x0013  0x0027  0x004E  0x008C       For example, 0x0272 flips     . # . .
#     0x0131  0x0272  0x04E4  0x08C8                                     # # # .
#     0x1310  0x2720  0x4E40  0x8C80                                     . # . .
#     0x3100  0x7200  0xE400  0xC800                                     . . . .
#
# Its goals are 0x0000 and 0xFFFF. The order of the presses does not matter and a second press undoes the first, so a
# solution is a set of buttons: another uint16, called `presses`.
#
# The search is used in two ways. Table, the default, searches once for all boards. Bfs searches for each board.

cdef extern from "bfs.h" nogil:
    uint16_t* bfs_queue
    uint8_t* bfs_visited
    size_t press_on_all(uint16_t* queue, size_t head, size_t stop, size_t tail, uint8_t* visited, size_t mask,
                        uint8_t mark)
    size_t find_meeting(const uint16_t* queue, size_t at, size_t tail, const uint8_t* visited, size_t difference)
    void clear_visited(const uint16_t* queue, size_t tail, uint8_t* visited)

cdef extern from "look_up.h" nogil:
    void look_up(const int8_t* table, const uint16_t* boards, size_t count, int32_t* distances)

cdef enum:
    START = 255  # the mark of the first board in `visited`
    NO_SOLUTION = -1
    BOARD_BYTES = 2

cdef struct Rules:
    uint16_t masks[16]
    int buttons
    uint16_t goals[2]  # A game with one goal has it twice.

cdef struct Search:
    const Rules* rules
    uint16_t* queue  # every board reached so far, nearest first
    uint8_t* visited  # for each board: 0 if it is not reached, or 1 + the button that reached it
    size_t head, tail  # The newest level is queue[head:tail].
    size_t stops[16]  # A button is pressed on queue[head:stops[button]]; see next_level.


cdef Rules make_rules(masks, goals):
    cdef Rules rules
    if len(masks) > 16:
        raise ValueError("the search takes at most 16 buttons")
    rules.buttons = len(masks)
    rules.masks = [*masks, *[0] * (16 - len(masks))]
    rules.goals = [goals[0], goals[len(goals) - 1]]
    return rules


cdef inline void begin_search(Search* search, const Rules* rules, uint16_t start) noexcept nogil:
    """Make level 0, which holds only the start."""
    cdef int button
    search.rules = rules
    search.queue, search.visited = bfs_queue, bfs_visited
    search.queue[0] = start
    search.visited[start] = START
    search.head, search.tail = 0, 1
    for button in range(rules.buttons):
        search.stops[button] = 1


cdef inline void next_level(Search* search) noexcept nogil:
    """Queue the boards that are one press further from the start than the newest level.

    Each set of buttons needs trying in one order only, so we press them in falling order: 9 and then 4, but never 4
    and then 9. The boards whose last press was above a button come first in their level, and end at stops[button].
    This order also reaches each board first by the presses that win the tie-break (see is_better).
    """
    cdef size_t level_end = search.tail, stop
    cdef int button
    for button in reversed(range(search.rules.buttons)):
        stop = search.stops[button]
        search.stops[button] = search.tail  # All that is in the new level so far came from higher-numbered buttons.
        search.tail = press_on_all(
            search.queue, search.head, stop, search.tail, search.visited, search.rules.masks[button], button + 1)
    search.head = level_end


cdef inline uint16_t presses_to(const Search* search, uint16_t board) noexcept nogil:
    """Return the buttons that lead from the start to a visited board, by walking back to the start."""
    cdef uint16_t presses = 0
    cdef int button
    while search.visited[board] != START:
        button = search.visited[board] - 1
        presses |= 1 << button
        board ^= search.rules.masks[button]
    return presses


cdef class Table:
    """Solves all 65,536 boards with one search, after which each answer is a look-up. This is the default."""
    cdef int8_t distances[65536]  # -1 for an impossible board
    cdef uint16_t presses[65536]
    cdef readonly int largest_distance

    def __init__(self, masks, goals):
        """Search from the empty board.

        If some presses turn the empty board into `change`, then they also turn change ^ goal into the goal.
        """
        cdef Rules rules = make_rules(masks, goals)
        cdef Search search
        cdef uint16_t change, goal
        begin_search(&search, &rules, 0)
        while search.head < search.tail:
            next_level(&search)
        memset(self.distances, -1, sizeof(self.distances))
        # The queue has the best presses first, so a board keeps the first answer that it gets.
        for change in search.queue[:search.tail]:
            for goal in rules.goals:
                if self.distances[change ^ goal] == -1:
                    self.presses[change ^ goal] = presses_to(&search, change)
                    self.distances[change ^ goal] = count_bits(self.presses[change ^ goal])
                    self.largest_distance = max(self.largest_distance, self.distances[change ^ goal])
        clear_visited(search.queue, search.tail, search.visited)

    def solve(self, const uint8_t[::1] packed, int wanted):
        """Look up a buffer of boards. Return their distances, and their presses too if those are `wanted`."""
        cdef size_t n, count = packed.shape[0] // BOARD_BYTES
        cdef const uint16_t* boards = <const uint16_t*>&packed[0]
        cdef AnswerBuffers answers = AnswerBuffers(count, BOARD_BYTES, wanted)
        cdef uint16_t* presses = <uint16_t*>answers.presses
        with nogil:
            look_up(self.distances, boards, count, answers.distances)
            if wanted >= WANT_PRESSES:
                for n in range(count):
                    presses[n] = self.presses[boards[n]]
        return answers.result()

    def presses_for(self, uint16_t board):
        """Look up one board. Return its presses, or None if it is impossible."""
        return None if self.distances[board] == -1 else self.presses[board]


# The rest of this file is for `--method bfs`, which searches for each board.

cdef inline bint is_better(uint16_t presses, int32_t best) noexcept nogil:
    """Fewer presses win. In a tie, find the first button where the two differ: the one that leaves it alone wins."""
    cdef int32_t differ = presses ^ best
    if best == NO_SOLUTION:
        return True
    if count_bits(presses) != count_bits(best):
        return count_bits(presses) < count_bits(best)
    return best & differ & -differ  # differ & -differ is the lowest bit of differ.


cdef inline int32_t best_meeting(const Search* search) noexcept nogil:
    """Return the best solution in which a board of the newest level meets the search from a goal, if one does.

    The search from a goal needs no queue of its own. It would be this search with every board XORed with
    difference = start ^ goal, so it has reached a board exactly if this one has reached board ^ difference.
    """
    cdef const uint16_t* queue = search.queue
    cdef size_t at, goal, difference
    cdef uint16_t presses
    cdef int32_t best = NO_SOLUTION
    for goal in range(2):
        difference = queue[0] ^ search.rules.goals[goal]
        at = find_meeting(queue, search.head, search.tail, search.visited, difference)
        while at < search.tail:
            presses = presses_to(search, queue[at]) ^ presses_to(search, queue[at] ^ difference)
            if is_better(presses, best):
                best = presses
            at = find_meeting(queue, at + 1, search.tail, search.visited, difference)
    return best


cdef int32_t solve_board(const Rules* rules, uint16_t start, int largest_distance) noexcept nogil:
    """Search from the board and from its goals until the two meet. Return the presses, or NO_SOLUTION.

    After `level` levels from each end, any solution of up to 2 * level presses has been found. No solvable board
    needs more than `largest_distance`, so a board that has none by then is impossible.
    """
    cdef Search search
    cdef int level = 0
    begin_search(&search, rules, start)
    cdef int32_t best = best_meeting(&search)
    while best == NO_SOLUTION and 2 * level < largest_distance:
        next_level(&search)
        level += 1
        best = best_meeting(&search)
    clear_visited(search.queue, search.tail, search.visited)
    return best


cdef class Bfs:
    """Solves each board with a search of its own. This is `--method bfs`."""
    cdef Rules rules
    cdef int largest_distance

    def __init__(self, masks, goals, int largest_distance):
        self.rules = make_rules(masks, goals)
        self.largest_distance = largest_distance

    def solve(self, const uint8_t[::1] packed, int wanted):
        """Solve a buffer of boards. The search finds the presses anyway, so they come whatever is `wanted`."""
        cdef size_t n, count = packed.shape[0] // BOARD_BYTES
        cdef const uint16_t* boards = <const uint16_t*>&packed[0]
        cdef AnswerBuffers answers = AnswerBuffers(count, BOARD_BYTES, WANT_PRESSES)
        cdef int32_t best
        with nogil:
            for n in range(count):
                best = solve_board(&self.rules, boards[n], self.largest_distance)
                answers.distances[n] = -1 if best == NO_SOLUTION else <int32_t>count_bits(best)
                (<uint16_t*>answers.presses)[n] = 0 if best == NO_SOLUTION else best
        return answers.result()
