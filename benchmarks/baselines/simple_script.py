"""What a user might write instead: strip the white space, and look each 16 cells up in a dict. It checks nothing."""

import sys


def distances() -> dict[int, int]:
    masks = [sum(1 << j for j in range(16) if abs(i // 4 - j // 4) + abs(i % 4 - j % 4) < 2) for i in range(16)]
    distance, queue = {0: 0, 0xFFFF: 0}, [0, 0xFFFF]
    for board in queue:
        for neighbour in (board ^ mask for mask in masks):
            if neighbour not in distance:
                distance[neighbour] = distance[board] + 1
                queue.append(neighbour)
    return distance


if __name__ == "__main__":
    spell = bytes.maketrans(b"01", b"wb")
    answers = {f"{board:016b}"[::-1].encode().translate(spell): b"%d\n" % moves for board, moves in distances().items()}
    with open(sys.argv[1], "rb") as file:
        cells = file.read().translate(None, b" \t\r\n")
    lines = [answers.get(cells[at : at + 16], b"Impossible\n") for at in range(0, len(cells), 16)]
    sys.stdout.buffer.write(b"".join(lines))
