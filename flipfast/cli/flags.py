"""The groups of flags that commands share. Each group has a function that adds it and one that reads it."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from functools import partial

from ..board import Board, as_board, as_size, as_states
from ..engines import METHODS, EngineCache
from ..errors import BoardError, OptionError, quote
from ..files.source import Input
from ..game import FLIP, GOALS, Game
from ..kernels import BACKENDS
from ..packing import Size
from ..parsing.symbols import alphabets_for
from ..readers.options import COUNT_LINES, ReadOptions
from .arguments import Once, any_text
from .messages import note

STDIN = "<stdin>"  # its name in messages
MAX_BUTTON_FILE = 1 << 27  # bytes: more than 4,096 buttons of 4,096 cells take


def add_solving_flags(parser: ArgumentParser) -> None:
    """Add the flags of a command that reads boards and solves them."""
    add_input_flags(parser)
    add_rule_flags(parser)
    add_engine_flags(parser)


def add_rule_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add("--game", choices=("flip", "lights-out"), help="4x4 to either colour (the default), or any size to all off")
    add("--goal", type=any_text, metavar="either|off|on|BOARD", help="what counts as solved")
    add("--size", metavar="N|ROWSxCOLS", help="the size of every board")
    add(
        "--pattern",
        type=any_text,
        default="plus",
        metavar="plus|square|row-column|x|GRID",
        help="what a move changes; a GRID is like 101/010/101",
    )
    add("--wrap", action="store_true", help="a move reaches over an edge to the opposite one")
    add("--buttons", metavar="TEXT|FILE", help="the cells of each button, from 0, as in '(0,1,3) (1,2)'; 0:2 adds 2")
    add("--holes", type=any_text, metavar="GRID", help="1 marks a cell that is not there")
    add("--states", type=int, default=2, metavar="K", help="2 to 10; a press adds 1, modulo K")


def game_from(args: Namespace, symbols: str | None = None) -> Game:
    """Build the Game that the rule flags describe."""
    size, states = None if args.size is None else as_size(args.size), as_states(args.states)
    is_flip = args.game == "flip" or not (args.game or args.goal)
    goal = args.goal
    if goal is None:
        goal = "either" if is_flip else "off"
    if is_flip and not size and goal in GOALS and args.holes is None:
        size = FLIP.size
    rules = {"pattern": args.pattern, "wrap": args.wrap, "buttons": _buttons(args.buttons), "holes": args.holes}
    game = Game(goal=_goal(goal, size, states, symbols), size=size, states=states, **rules)
    rule_columns = pairs_from("--rule-column", getattr(args, "rule_column", None))
    if not (args.game or args.goal) and (game != FLIP or any(rule_columns.values())):
        raise OptionError(
            "--size, --pattern and the other rule flags change the game, so say what solves it: "
            "--game lights-out (all off), --game flip (either colour) or --goal"
        )
    return game


def _goal(goal: str, size: Size | None, states: int, symbols: str | None) -> str | Board:
    """Read --goal in the file's symbols if it is written in them, and otherwise leave it for Game to read."""
    if goal in GOALS or not symbols:
        return goal
    try:
        return as_board(goal, size, states, alphabets_for(symbols, states))
    except BoardError:  # then it may be in the usual symbols
        return goal


def _buttons(text: str | None) -> str | None:
    """Return the text of --buttons, which is either given directly or names a file."""
    if text is None or (text.lstrip()[:1] in ("", "(", "[", "{") and not os.path.exists(text)):
        return text
    with open(text, encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_BUTTON_FILE)


def add_engine_flags(parser: ArgumentParser, threads: str = "one for each core") -> None:
    add = parser.add_argument_group("engine").add_argument
    add("--backend", choices=BACKENDS, default="auto", help="the compiled extension, or pure Python")
    add("--method", choices=METHODS, default="auto", help="bfs (a search for each board) and table take up to 16 cells")
    add("--threads", type=int, metavar="N", help=f"default: {threads}")
    add("--max-nullity", type=int, metavar="K", help="refuse a board with more than 2^K solutions to compare")
    add("--any", action="store_true", help="accept solutions that are not proven to be the shortest")


def engines_from(args: Namespace) -> EngineCache:
    game = game_from(args, args.symbols)
    return EngineCache(game, args.backend, args.method, args.threads, args.max_nullity, not args.any)


def add_input_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("input").add_argument
    add("--symbols", type=any_text, metavar="PAIR", help="off and on, if not one of wb 01 .x -x .* .o -+")
    add("--count-line", choices=COUNT_LINES, default="auto", help="whether the first line is the number of boards")
    add("--names", action="store_true", help="the line above each board is its name")
    add("--column", action=Once, metavar="NAME", help="the board's field (default: board), or a JSON path: .*.board")
    add("--name-column", action=Once, metavar="NAME", help="a table's field for the name (default: name)")
    add("--rule-column", action="append", metavar="RULE[=FIELD]", help="take this rule from each row; RULE= ignores it")
    add("--keep-going", action="store_true", help="report a damaged board and go on; the exit status is 2")


def read_options_from(
    args: Namespace, engines: EngineCache, answer_column: str | None = None, set_fields: Mapping[str, str] | None = None
) -> ReadOptions:
    return ReadOptions(
        engines.game,
        engines.kernel,
        symbols=args.symbols,
        count_line=args.count_line,
        names=args.names,
        column=args.column,
        name_column=args.name_column,
        keep_going=args.keep_going,
        answer_column=answer_column,
        rule_columns=pairs_from("--rule-column", args.rule_column),
        set_fields=set_fields,
        note=partial(note, args),
    )


def pairs_from(flag: str, values: list[str] | None) -> dict[str, str]:
    """Parse repeated `KEY[=VALUE]` flags into a dict. The value defaults to the key."""
    pairs: dict[str, str] = {}
    for text in values or ():
        key, equals, value = text.partition("=")
        if key in pairs or not key.strip() or value.isspace():
            raise OptionError(f"{flag} takes NAME or NAME=NAME, and each first name once; found {quote(text)}")
        pairs[key] = value if equals else key
    return pairs


def inputs_from(arguments: list[str]) -> list[Input]:
    """Turn FILE arguments into Inputs. A pattern is expanded here, since Windows does not do it."""
    return [input_from(path) for argument in arguments for path in _matching_files(argument)]


def _matching_files(argument: str) -> list[str]:
    is_folder = argument != "-" and os.path.isdir(argument)
    if not is_folder and ({*"*?["}.isdisjoint(argument) or os.path.lexists(argument)):
        return [argument]
    from glob import escape, glob

    if is_folder:
        pattern = os.path.join(escape(argument), "*.in")
        raise OptionError(f"this is a folder: name its files with a pattern, such as {pattern}", argument)
    if paths := sorted(path for path in glob(argument, recursive=True) if not os.path.isdir(path)):
        return paths
    raise OptionError("no file has this name, or matches it as a pattern", argument)


def input_from(path: str) -> Input:
    """Turn a file argument into an Input. `-` is standard input."""
    if path != "-":
        return Input(path)
    try:
        return Input(open(0, "rb", closefd=False), STDIN)
    except OSError as error:
        error.filename = STDIN
        raise
