"""Ways to call flipfast."""

import contextlib
import io
import os
import subprocess
import sys
from unittest import mock

import flipfast
from flipfast import kernels
from flipfast.core.batch import Batch
from flipfast.files.source import Input
from flipfast.pipeline.driver import Pipeline
from flipfast.pipeline.jobs import PassThrough
from flipfast.readers.options import ReadOptions
from flipfast.readers.records import RecordLoop

COMMAND = [sys.executable, "-P", "-m", "flipfast"]


def run(*arguments, stdin=b"", env=None, **options):
    """The command's exit status, standard output and standard error."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=120,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done.returncode, done.stdout.decode(), done.stderr.decode().replace(os.linesep, "\n")


def as_file(data):
    return io.BytesIO(data.encode() if isinstance(data, str) else data)


def answers(data, **options):
    out = io.BytesIO()
    flipfast.solve_file(as_file(data), out, **options)
    return out.getvalue().decode()


def outcome(file, **options):
    """Everything that reading gives: the records, and the error that ended it."""
    records = []
    try:
        for record in flipfast.read_boards(file, **options):
            records.append((record.board, record.name, record.line, record.error and record.error.cause))
    except flipfast.FlipfastError as error:
        return records, (type(error), error.line, error.column, error.cause)
    return records, None


def everything(data, game, **flags):
    """The boards, lines, names, claims, notes and errors."""
    seen, notes = [], []
    options = ReadOptions(game, kernels.choose(), note=notes.append, **flags)
    try:
        for item in Pipeline([Input(as_file(data))], options).run(PassThrough()):
            if not isinstance(item, Batch):
                seen.append((str(item.error), item.name))
                continue
            for n, line in enumerate(item.lines):
                name = item.names[n] if item.names else ""
                claim = item.claims[n].strip() if item.claims else ""  # `check` trims it too.
                board = item.puzzle.shape.board(item.boards[n], item.puzzle.holes)
                seen.append((board, item.puzzle.has_own_rules, line, name, claim))
    except flipfast.FlipfastError as error:
        seen.append(str(error))
    return seen, notes


@contextlib.contextmanager
def chunks_of(size, fewest=1):
    """Read so many bytes at a time, and let threads take chunks for any engine that takes `fewest` boards."""
    with (
        mock.patch.multiple("flipfast.files.source", PIECE=size, FILE_PIECE=size),
        mock.patch.multiple("flipfast.readers.run", FIXED_CHUNK=size, GAPPED_CHUNK=size),
        mock.patch("flipfast.pipeline.driver.MIN_CHUNK_BOARDS", fewest),
        mock.patch("flipfast.readers.text.untidy.PIECE", size),
    ):
        yield


def grammar_only():
    """Turn the scanner and the tokenizer off."""
    return mock.patch("flipfast.readers.batches.Backoff.is_due", lambda _: False)


def middle_tier_only():
    """Turn the scanner off, so that the tokenizer or the blocks take all that is read in bulk."""
    return mock.patch.object(RecordLoop, "_try_layouts", lambda _: iter(()))


def counting_the_parser():
    """Count the records that are read one at a time."""
    return mock.patch.object(RecordLoop, "_parse", autospec=True, side_effect=RecordLoop._parse)
