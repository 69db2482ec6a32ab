"""The few lines that a user might write for one board, a table or a judge's answers. They check nothing."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path

from simple_script import distances

import flipfast

DISTANCE = distances()
TO_DIGITS = str.maketrans("wb", "01", "/\n")


def distance(text: str) -> int | None:
    """This reads the cells in reverse, which turns the board half round and keeps its distance."""
    return DISTANCE.get(int(text.translate(TO_DIGITS), 2))


def answers(texts: Iterable[str]) -> bytes:
    return "".join([f"{DISTANCE.get(int(text.translate(TO_DIGITS), 2), 'Impossible')}\n" for text in texts]).encode()


def answer_csv(path: Path) -> bytes:
    with open(path) as file:
        return answers([row[1] for row in csv.reader(file) if row and row[1] != "board"])


def answer_pack(path: Path) -> bytes:
    with open(path) as file:
        return answers([level["board"] for level in json.load(file)["levels"]])


def answer_mixed_pack(path: Path) -> bytes:
    with open(path) as file:
        found = [flipfast.distance(level["grid"], game=flipfast.LIGHTS_OUT) for level in json.load(file)["levels"]]
    return "".join([f"{'Impossible' if each is None else each}\n" for each in found]).encode()


def label_pack(path: Path) -> bytes:
    with open(path) as file:
        pack = json.load(file)
    for level in pack["levels"]:
        level["par"] = flipfast.distance(level["grid"], game=flipfast.LIGHTS_OUT)
    return json.dumps(pack).encode()


def count_wrong(boards: Path, claims: Path) -> int:
    cells = boards.read_text().translate(TO_DIGITS)
    true = [DISTANCE.get(int(cells[at : at + 16], 2), "Impossible") for at in range(0, len(cells), 16)]
    with open(claims) as file:
        return sum(line != f"Case #{n}: {answer}\n" for n, (answer, line) in enumerate(zip(true, file, strict=True), 1))
