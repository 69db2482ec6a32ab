"""Counts and reads many distances. distances.pxi is the twin."""

from array import array
from collections import Counter

from ..contract import IMPOSSIBLE, Numbers, RenderColumn

NO_NUMBER = -2


def histogram(distances: Numbers, most: int) -> dict[int, int]:
    """Count how often each distance occurs. No distance may be above `most`."""
    return Counter(distances)


def parse_distances(texts: RenderColumn) -> Numbers:
    """Parse claimed distances that are written in the usual ways. Any other text gives NO_NUMBER."""
    data = memoryview(texts.data)
    return array("i", [_parse(bytes(data[start:end])) for start, end in zip(texts.starts, texts.ends, strict=True)])


def _parse(text: bytes) -> int:
    if text in (b"Impossible", b"impossible", b"-1", b""):
        return IMPOSSIBLE
    return int(text) if text.isdigit() and len(text) <= 9 else NO_NUMBER
