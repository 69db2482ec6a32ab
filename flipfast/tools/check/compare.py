"""Compares the claimed answers with the boards of a file, and reports those that are wrong."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice

from ...core.batch import Answers, Batch, Damaged, Verbatim
from ...core.texts import Texts
from ...engines import EngineCache
from ...engines.base import MAX_BOARDS_PER_CALL
from ...errors import quote
from ...game import usual_symbols
from ...kernels.contract import IMPOSSIBLE, Detail
from ...pipeline.driver import Pipeline
from ...pipeline.jobs import SolveAndKeep
from ...writers.placeholders import BoardText
from .claims import AnswerFile
from .verdicts import MISSING, Case, format_that_solves, judge

Failure = tuple[Case, str]  # a board, and the verdict on its answer
REPORTED_AT_ONCE = 4096


class Claims:
    """The claimed answers, in the order of the boards."""

    wanted = Detail.DISTANCES
    most_boards = MAX_BOARDS_PER_CALL  # in a batch
    shows_names = False
    file: AnswerFile | None = None  # if they are listed in a file of their own
    other_format = ""  # one in which a malformed claim would have solved its board

    def failures(self, batch: Batch, answers: Answers) -> Iterator[Failure]:
        raise NotImplementedError

    def last_failures(self) -> Iterable[Failure]:
        """Judge any claims that were waiting for further boards, once there are none."""
        return ()

    def skip(self, record: Damaged) -> None:
        """Pass over the answer to a damaged board."""
        raise NotImplementedError

    def extras(self) -> Iterator[str]:
        """Yield the answers that are left after the last board."""
        raise NotImplementedError

    def _look_for_other_format(self, case: Case, claim: str, verdict: str) -> None:
        if verdict.startswith("malformed") and not self.other_format:
            self.other_format = format_that_solves(case, claim)


class ListedClaims(Claims):
    """Claims that are one text for each board. They come from `file`, or from the board's own row if that is None."""

    def __init__(self, file: AnswerFile | None, format: str, allow_longer: bool, engines: EngineCache) -> None:
        self.file, self._format, self._allow_longer = file, format, allow_longer
        self._kernel = engines.kernel
        self._rest = Texts.of([])

    def failures(self, batch: Batch, answers: Answers) -> Iterator[Failure]:
        done, count = 0, len(batch.lines)
        while done < count:
            claims = batch.claims if self.file is None else self._take(count - done)
            if not claims:
                yield from ((Case(batch, answers, n), MISSING) for n in range(done, count))
                return
            if self.file:
                self.file.boards.compare(batch, done, len(claims))
            for n in self._doubtful(claims, answers, done):
                case = Case(batch, answers, done + n)
                if verdict := judge(case, self._format, claims[n], self._allow_longer):
                    self._look_for_other_format(case, claims[n], verdict)
                    yield case, verdict
            done += len(claims)

    def skip(self, record: Damaged) -> None:
        self._take(1)

    def extras(self) -> Iterator[str]:
        while claims := self._take(REPORTED_AT_ONCE):
            yield from (claims[n] for n in range(len(claims)))

    def _take(self, most: int) -> Texts:
        if not self._rest and self.file:
            self._rest = next(self.file.texts, self._rest)
        taken, self._rest = self._rest.slice(0, most), self._rest.slice(most, len(self._rest))
        return taken

    def _doubtful(self, claims: Texts, answers: Answers, start: int) -> list[int]:
        """List the claims that need judging. A kernel passes the rest, which are right and plainly written."""
        claimed = self._kernel.parse_distances(claims.column())
        true = answers.distances[start : start + len(claims)]
        is_distance = self._format == "distance"
        if is_distance and bytes(claimed) == bytes(true):
            return []
        pairs = enumerate(zip(claimed, true, strict=True))
        return [n for n, (one, other) in pairs if one != other or not (is_distance or other == IMPOSSIBLE)]


class Comparison:
    """Compares the boards of a pipeline with their claims."""

    def __init__(self, pipeline: Pipeline, engines: EngineCache, claims: Claims) -> None:
        self._pipeline, self._engines, self._claims = pipeline, engines, claims
        self._first_wrong = ""
        self._has_other_count = False  # whether answers are missing or extra

    def failure_lines(self) -> Iterator[list[str]]:
        """Yield lines such as `board 23: not-optimal: claimed 6, optimal 4`, a list at a time."""
        pipeline, claims = self._pipeline, self._claims
        job = SolveAndKeep(self._engines, claims.wanted, claims.most_boards)
        job.shows_names = claims.shows_names
        with closing(pipeline.run(job)) as results:
            for result in results:
                if isinstance(result, Damaged):
                    claims.skip(result)
                elif not isinstance(result, Verbatim):
                    yield from _some_at_a_time(self._lines(claims.failures(*result)))
        yield from _some_at_a_time(self._lines(claims.last_failures()))
        extras = enumerate(claims.extras() if pipeline.boards else (), pipeline.boards + 1)
        for lines in _some_at_a_time(f"board {n}: extra: no board for the answer {quote(text)}" for n, text in extras):
            self._has_other_count = True
            yield lines

    def note(self) -> str:
        """Describe the first board that has a wrong answer, or return "" if none has."""
        shifted = "; answers are missing or extra, so they may be shifted from there"
        return self._first_wrong + shifted if self._first_wrong and self._has_other_count else self._first_wrong

    def _lines(self, failures: Iterable[Failure]) -> Iterator[str]:
        for (batch, answers, n), verdict in failures:
            label = f"board {batch.before + n + 1}"
            self._has_other_count |= verdict == MISSING
            if not self._first_wrong:
                name = f", {quote(batch.names[n])}" if batch.names and batch.names[n] else ""
                symbols = self._pipeline.options.symbols or usual_symbols(self._engines.game)
                board = quote(BoardText(symbols=symbols).text(batch, answers, n).decode(), limit=200)
                self._first_wrong = f"{batch.source}:{batch.lines[n]}: first wrong: {label}{name}, {board}"
            yield f"{label}: {verdict}"


def _some_at_a_time(lines: Iterator[str]) -> Iterator[list[str]]:
    return iter(lambda: list(islice(lines, REPORTED_AT_ONCE)), [])
