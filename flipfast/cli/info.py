"""Describe a game: its cells, buttons and states, and how many solutions a solvable board has for one goal."""

from argparse import ArgumentParser, Namespace
from decimal import Decimal

from ..core.puzzle import puzzle_of
from ..engines import EngineCache
from ..engines.algebra.structure import nullity_of, quiet_patterns, solution_count
from ..game import sized
from ..packing import one_line, to_rows
from . import flags
from .output import text_sink_from
from .progress import progress

USAGE = "[--worst|--quiet-patterns]"
EXAMPLES = """\
  flipfast info --game lights-out --size 5 --worst
  flipfast info --game lights-out --size 5 --states 3 --quiet-patterns
"""


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--worst", action="store_true", help="add the largest distance, and a board that has it")
    add("--quiet-patterns", action="store_true", help="list a basis of the presses that change nothing, one a line")
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help="write here, safely")
    add("--quiet", action="store_true", help="hide the progress bar and notes")
    flags.add_rule_flags(parser)


def run(args: Namespace) -> int:
    game = flags.game_from(args)
    puzzle = puzzle_of(game, sized(game, "info"), 0)
    shape = puzzle.press_shape
    with text_sink_from(args) as sink:
        if args.quiet_patterns:
            for presses in quiet_patterns(puzzle):
                sink.write(f"{one_line(to_rows(presses, shape.size, shape.states))}\n".encode())
            return 0
        facts: dict[str, object] = {
            "cells": puzzle.cell_count,
            "buttons": puzzle.button_count,
            "states": shape.states,
            "nullity": nullity_of(puzzle),
            "solutions": Decimal(solution_count(puzzle)),  # `str` refuses an int of thousands of digits
        }
        if args.worst:
            from ..tools.census import worst_board

            engines = EngineCache(game)
            with progress(args, engines, None):
                facts["worst"], board = worst_board(engines)
            facts["worst-board"] = one_line(to_rows(board._packed, board.size, board.states, puzzle.holes))
        sink.write("".join(f"{key}\t{value}\n" for key, value in facts.items()).encode())
    return 0
