"""Decides what each field of a table is for, and parses the board in each row."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, NamedTuple

from ..board import Board, as_board, from_packed
from ..core.grids import Grids
from ..core.puzzle import Puzzle, puzzle_of
from ..errors import BoardError, OptionError, UnclearSizeError, listed, quote
from ..files.formats import field_key
from ..game import FLIP
from ..kernels.contract import Bytes
from ..packing import Size, pack_rows
from ..parsing.boards import AS_PACKED, SIZE_FLAG, Form, has_own_rules, is_row_or_board, parse_board
from ..parsing.doubts import check_blank_lines, check_first_board, may_be_flat_boards
from ..parsing.symbols import Alphabets
from .layout import MAX_RECORD, LayoutSpec, cells_in, compile_layout
from .options import ReadOptions
from .rules.columns import GAME_RULES, RowRules
from .rules.nearest import RuleField, Rules, Stated, nearest_rules, rule_fields, used_fields
from .rules.stated import RowBoard, StatedRules, Written, rule_column_flags
from .sizes import FileState

FIRST_NUMBERS = 100  # of a column, which are looked at for a note


def field_index(fields: Sequence[str], wanted: str, line: int | None = None) -> int | None:
    key = field_key(wanted)
    found = [at for at, field in enumerate(fields) if field_key(field) == key]
    if len(found) > 1:
        raise BoardError(f"{len(found)} fields are named {quote(wanted)}", line=line)
    return found[0] if found else None


def required_index(fields: Sequence[str], wanted: str, hint: str = "", line: int | None = None) -> int:
    index = field_index(fields, wanted, line)
    if index is None:
        raise BoardError(f"no field is named {quote(wanted)}; found {listed(fields)}", line=line).suggest(hint)
    return index


class Neighbour(NamedTuple):
    """A field of a record, or of an object that wraps it."""

    name: str
    has_fields: bool


def check_new_field(name: str, neighbours: Iterable[Neighbour], line: int | None = None) -> None:
    """Refuse a new field of --set that is named like a neighbour, or like a path into one. The user means that one."""
    key = field_key(name)
    for other, has_fields in neighbours:
        is_its_name = key == field_key(other)
        if is_its_name or (has_fields and key.startswith(f"{field_key(other)}.")):
            kind = "outer field" if is_its_name else "field"
            meant = other or name.rpartition(".")[2]  # The top of a document has no name, so the last key is shown.
            cause = f"--set writes only beside the board, so it would add {quote(name)} there, and leave the {kind} "
            cause += f"{quote(meant)} as it is: choose another name, or use the few lines of Python in docs/recipes.md"
            raise OptionError(cause, line=line)


class Columns(NamedTuple):
    """The position of each field that is used."""

    board: int
    name: int | None
    claim: int | None
    rules: list[tuple[int, RuleField]]  # those of --rule-column, and the others that are named like rules
    targets: dict[str, int | None]  # the fields of --set; None for one that is new


class Packed(NamedTuple):
    """A number in the board's field. If it is a float, `float_bits` says how many bits its type holds exactly."""

    number: int | float
    float_bits: int = sys.float_info.mant_dig


class FieldParser:
    """Reads one board from each value: a table's field, or an item of a caller's column."""

    def __init__(self, options: ReadOptions, source: str = "") -> None:
        self._options, self._source, self.kernel = options, source, options.kernel
        self.known = FileState.at_start(options.game, options.alphabets)
        self._puzzle_of = lru_cache(maxsize=64)(partial(puzzle_of, options.game))  # It spares a hash of the game.
        self.stated = StatedRules(options)
        self.last: RowBoard  # the last board that was read on its own
        self.first_numbers: list[int | float] = []  # the first packed boards of a JSON table
        self._rules_not_met = dict(options.rule_columns)

    def columns(self, fields: Sequence[str], json_field: str | None = None) -> Columns:
        """Find the fields that are used. JSON gives the board's key, and there an object may leave a rule out."""
        options = self._options
        board = required_index(fields, json_field or options.board_field, "name the board's field with --column")
        name = required_index(fields, options.name_column) if options.name_column else field_index(fields, "name")
        claim = required_index(fields, options.answer_column) if options.answer_column else None
        find = field_index if json_field else required_index
        rules = {rule: at for rule, field in options.rule_columns.items() if (at := find(fields, field)) is not None}
        for rule in rules:
            self._rules_not_met.pop(rule, None)
        targets = {field: field_index(fields, field) for field in options.set_fields}
        if {board, *rules.values()} & {*targets.values()}:
            raise OptionError("--set would write over the boards or their rules: name another field")
        taken = {board, name, claim, *targets.values()}
        found = [(at, field) for at, field in rule_fields(fields, options) if field.is_used or at not in taken]
        return Columns(board, name, claim, found, targets)

    def board(self, value: Any, stated: Stated = ()) -> tuple[Puzzle, int]:
        """Return a row's puzzle and its packed board. `stated` has its rule fields, and those of the objects around."""
        used = used_fields(stated) if self._options.rule_columns else ()
        for field, _ in used:
            self._rules_not_met.pop(field.rule, None)
        rules = nearest_rules(used) if used else {}
        try:
            puzzle, board, written = self._board(value, rules)
        except BoardError as error:  # In the Flip Game, another game is the more likely way out.
            raise error.suggest(self._rules_hint(value, stated), self._options.game != FLIP) from None
        self.last = RowBoard(puzzle, value, written)
        if len(stated) > len(used) and not puzzle.has_own_rules:
            self.stated.check(stated, rules, self.last)
        return puzzle, board

    def _rules_hint(self, value: Any, stated: Stated) -> str:
        """Return a hint if a board that fails would be valid in the shape and the states that its row has."""
        needed = [(field, each) for field, each in stated if not field.is_used and field.rule not in GAME_RULES]
        if needed:
            with suppress(BoardError):
                self._board(value, nearest_rules([*used_fields(stated), *needed]))
                return f"to take its rules from the file, give {rule_column_flags(needed)}"
        return ""

    def _board(self, value: Any, rules: Rules) -> tuple[Puzzle, int, Written]:
        own = RowRules(self._options, rules) if rules else None
        # Text could settle the symbols of the file, so until then the kernel takes only numbers.
        settled = self.known.alphabets if self.known.symbols else ()
        if not own and self.known.is_settled and (plain := self._read_plain(value, self.known, settled)):
            size, packed, written = plain
            return self._puzzle_of(size, 0), packed, written
        if isinstance(value, Packed | Board):
            return self._board_without_text(value, own)
        if isinstance(value, str) and has_own_rules(value):
            from .text.own_rules import parse_own_rules

            if own:
                raise BoardError("this board carries its own rules, so its row can have no others (--rule-column)")
            return *parse_own_rules(value, self.known.game), Written.IN_ROWS
        if own and value is not None:  # Such a row has a state of its own, which no later row sees.
            known = own.known(value)
            if plain := self._read_plain(value, known, known.alphabets):
                (size, packed, written), holes = plain, 0
            else:
                _, size, packed, holes, written = _parse(value, known)
            return puzzle_of(own.game(size), size, holes), packed, written
        self.known, size, packed, holes, written = _parse(value, self.known)
        return self._puzzle_of(size, holes), packed, written

    def _board_without_text(self, value: Packed | Board, own: RowRules | None) -> tuple[Puzzle, int, Written]:
        written = Written.PACKED if isinstance(value, Packed) else Written.IN_ROWS
        if isinstance(value, Packed):
            known = own.known(None) if own else self.known
            value = from_packed(value.number, known.size, known.game.states, value.float_bits)
        game = own.game(value.size) if own else self.known.game
        board = as_board(value, states=game.states)
        return puzzle_of(game, board.size, board._holes), board._packed, written

    def _read_plain(self, value: Any, known: FileState, alphabets: Alphabets) -> tuple[Size, int, Written] | None:
        """Have the kernel read a value, which is several times as fast. Return None if it needs `_parse`."""
        if found := self._options.plain_reader(alphabets, known.game.states, known.stated).read(value):
            return (*found, Written.IN_ROWS) if known.stated or not may_be_flat_boards(found[0]) else None
        if known.stated or (known.first and known.first[0] == known.first[1]):
            found = self._options.plain_reader(alphabets, known.game.states, known.size, True).read(value)
        return (*found, Written.FLAT) if found else None

    def pack(self, last: RowBoard, values: Sequence[Any], packed: bool = False) -> Grids | None:
        """Pack the values after `last` in bulk, up to the first that needs `board`. They have its puzzle."""
        known, (puzzle, model, written) = self.known, last
        shape = puzzle.shape
        rows, cols = shape.size
        if not values or puzzle.own_holes or puzzle.has_own_rules or not known.size:
            return None
        # With no stated size, rows of 9 or 16 cells on separate lines could each be a flat board.
        if known.stated or not may_be_flat_boards(shape.size):
            has_size = shape.size == known.size  # Flat cells and packed integers always have the file's size.
            takes_flat = has_size and (bool(known.stated) or rows == cols or not is_row_or_board(shape.cells))
            if self.stated.counting:  # Those fields were passed over only for boards that are written like the last.
                takes_flat, packed = takes_flat and written is not Written.IN_ROWS, packed and written is Written.PACKED
            alphabets = known.alphabets if known.symbols else ()
            reader = self._options.plain_reader(alphabets, shape.states, shape.size, takes_flat, has_size and packed)
            if boards := reader.read_many(values):
                return Grids.of(shape, boards)
        # Text in another spelling, such as `1 0 0 1`, can still be scanned while it is as long as the model.
        if not isinstance(model, str) or not model.isascii():
            return None
        texts = takewhile(lambda value: isinstance(value, str) and len(value) == len(model), values)
        return self.scan_like(model.encode(), "".join(texts).encode(errors="surrogatepass"), puzzle)

    def scan_like(self, model: bytes, data: Bytes, puzzle: Puzzle) -> Grids | None:
        """Scan boards from texts that follow each other directly, and that are each as long as the model."""
        if not (symbols := self.known.symbols) or len(model) > MAX_RECORD:
            return None
        spec = LayoutSpec(model, puzzle, symbols, cells_in(model, 0, len(model), symbols))
        layout = compile_layout(spec, None, self.kernel)
        return Grids(puzzle.shape, layout.scanner.scan(data, 0, len(data)).boards) if layout else None

    def finish(self, has_boards: bool) -> None:
        """Give the notes and the error that have to wait for the end of a text table."""
        self.note_numbers(self.first_numbers)
        for rule, field in self._rules_not_met.items():
            cause = f"no record has the field {quote(field)} (--rule-column)"
            # One command may cover many packs, of which only some state a rule. Another name is more likely a mistake.
            if has_boards and field_key(field) != rule:
                raise BoardError(f"{cause}: name a key of the records or of an object around them, or leave it out")
            self._options.note(f"{self._source}: {cause}")

    def note_numbers(self, numbers: Sequence[Any]) -> None:
        """Warn if a column's first numbers look like flat boards, since they are read as packed ones."""
        texts = [str(number).removesuffix(".0") for number in numbers if isinstance(number, int | float)]
        if any(text != "0" for text in texts) and not "".join(texts).strip("01"):
            self._options.note(
                f"{self._source}: each number is read as a packed board, whose cell i is bit i: if these are flat "
                "boards or single cells, save each board as text or as a row of an array"
            )


def _parse(value: Any, known: FileState) -> tuple[FileState, Size, int, int, Written]:
    """Parse a field. Return the file's new state, the board's size, cells and holes, and how it was written."""
    value = value.tolist() if hasattr(value, "tolist") else value
    content = value.strip() if isinstance(value, str) else value
    if content is None or (isinstance(content, str | list | tuple) and not content):
        raise BoardError("the board's field is empty")
    try:
        parsed = parse_board(value, known.alphabets, flat_lists=True)
    except BoardError as error:  # its column is the field's, not the line's
        if error.column:
            error.cause, error.column = f"character {error.column} of the board: {error.cause}", None
        raise error.suggest(AS_PACKED if _looks_packed(value, known) else "", is_more_likely=True) from None
    is_text = isinstance(value, str | bytes)
    if not known.size:
        check_first_board(value, parsed)
        if parsed.form is Form.FLAT and parsed.cells == 4 and (is_text or parsed.lines):
            raise UnclearSizeError(f"4 cells could be a flat 2x2 board or one row of a larger board: {SIZE_FLAG}")
    if not known.stated:
        check_blank_lines(parsed)
    if is_text or (known.first and parsed.fills(known.first)):
        size = known.size_of(parsed, is_field=True)
    else:  # a list cannot have lost its leading zeros, so it need not match the first board
        size = known._replace(first=None).size_of(parsed, is_field=True)
    written = Written.FLAT if parsed.form is Form.FLAT else Written.IN_ROWS
    known = known.after_board(parsed.rows, parsed.alphabets, size)
    return known, size, *pack_rows(parsed.rows, known.game.states), written


def _looks_packed(value: Any, known: FileState) -> bool:
    """Whether a text that is no board looks like a packed integer: in hex, or far shorter than a flat board."""
    text = value.strip().lower() if isinstance(value, str) and known.game.states == 2 else ""
    if not text.isdecimal():
        return text.startswith("0x")
    return 2 * len(text) <= known.size[0] * known.size[1] if known.size else not is_row_or_board(len(text))
