"""The fewest presses for each machine line, by trying the combinations of its buttons from the smallest up."""

import sys
from functools import cache
from itertools import combinations


@cache
def mask_of(button: str) -> int:
    return sum(1 << int(cell) for cell in button[1:-1].split(","))


def fewest(lights: int, masks: list[int]) -> str:
    for size in range(len(masks) + 1):
        for chosen in combinations(masks, size):
            left = lights
            for mask in chosen:
                left ^= mask
            if not left:
                return str(size)
    return "Impossible"


def main() -> None:
    digits, answers = str.maketrans(".#", "01"), []
    with open(sys.argv[1]) as file:
        for line in file:
            lights, *buttons, _ = line.split()
            answers.append(fewest(int(lights[-2:0:-1].translate(digits), 2), list(map(mask_of, buttons))))
    print("\n".join(answers))


main()
