"""A NumPy solver for files of 4x4 boards, four rows each: checks every byte, in chunks that fit the cache."""

import sys

import numpy as np

CHUNK = 8192


def answer_table() -> np.ndarray:
    bit = 1 << np.arange(16)
    masks = (bit | bit << 4 | bit >> 4 | (bit & 0x7777) << 1 | (bit & 0xEEEE) >> 1) & 0xFFFF
    distances, level = np.full(65536, 7), np.array([0, 0xFFFF])
    for distance in range(7):
        distances[level] = distance
        level = (level[:, None] ^ masks).ravel()
        level = level[distances[level] == 7]
        level = np.flatnonzero(np.bincount(level, minlength=1))
    return np.array([*(b"%d\n" % n for n in range(7)), b"Impossible\n"])[distances]


def main(path: str) -> None:
    answers = answer_table()
    white, black = (np.frombuffer((symbol * 4 + b"\n") * 4 * CHUNK, np.uint8) for symbol in (b"w", b"b"))
    with open(path, "rb") as file:
        while data := file.read(20 * CHUNK):
            text = np.frombuffer(data, np.uint8)
            on = text == black[: len(text)]
            if not (on | (text == white[: len(text)])).all():
                sys.exit("bad board")
            cells = np.ndarray(len(text) // 5, np.uint32, on, strides=5).copy()  # a row's cells without its line end
            boards = np.packbits(cells.view(np.uint8), bitorder="little").view(np.uint16)
            sys.stdout.buffer.write(answers.take(boards).tobytes().translate(None, b"\0"))


main(sys.argv[1])
