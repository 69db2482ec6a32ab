import random
import threading
from array import array
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import brute_force
from strategies import seeds

import flipfast
from flipfast import kernels
from flipfast.core.grids import Shape
from flipfast.core.puzzle import puzzle_of
from flipfast.kernels.algebra.contract import BLOCK_BITS
from flipfast.kernels.contract import FIXED, Detail, Step, pack, unpack


@given(
    seeds, st.sampled_from([1, 5, 17, 20, 32, 33, 64, 65, 200, 1024, 3000]), st.sampled_from([b"wb", b".x", b"\0\1"])
)
def test_scan_stops_at_the_first_record_that_differs(kernel, seed, length, pair):
    rng = random.Random(seed)
    places = sorted(rng.sample(range(length), rng.randint(1, min(length, rng.choice([16, 64, 1024])))))
    record, boards = rng.randbytes(length), [rng.getrandbits(len(places)) for _ in range(rng.randrange(90))]
    data = bytearray(record * len(boards))
    for n, board in enumerate(boards):
        for cell, place in enumerate(places):
            data[n * length + place] = rng.choice([pair, pair.upper()])[board >> cell & 1]
    if data and rng.random() < 0.7:
        at = rng.randrange(len(data))
        wrong = data[at] ^ rng.choice([0x20, 0x80, 0x04])
        if at % length not in places or wrong not in pair + pair.upper():
            data[at], boards = wrong, boards[: at // length]
    data += record[: rng.randrange(length)]
    width = Shape((1, len(places))).width
    found = kernel.Scanner([Step(FIXED, record, places)], width, pair, True).scan(bytes(data), 0, len(data))
    assert (unpack(found.boards, width), found.end) == (boards, len(boards) * length)


@pytest.mark.parametrize("scale", [1, 3000], ids=["16-bit scores", "32-bit scores"])
@pytest.mark.parametrize("seed", range(3))
def test_peak_is_the_first_greatest_score(kernel, seed, scale):
    rng = random.Random(seed)
    terms = [(rng.getrandbits(40), scale * rng.choice([-3, -1, 1, 2])) for _ in range(rng.randint(8, 20))]
    first = rng.getrandbits(25)
    counters = range(first << BLOCK_BITS, first + 2 << BLOCK_BITS)
    scores = [sum(-w if (s & counter).bit_count() % 2 else w for s, w in terms) for counter in counters]
    walsh, floor = kernel.Walsh(dict(terms), 40), sorted(scores)[-50]
    assert walsh.above(-(10**9), first, first + 2, True) == [(max(scores), counters[scores.index(max(scores))])]
    listed = [(score, counter) for score, counter in zip(scores, counters, strict=True) if score >= floor]
    assert walsh.above(floor, first, first + 2, False) == listed


@given(st.lists(st.integers(-1, 2), max_size=40), st.integers(0, 30))
def test_count(kernel, values, times):
    assert kernel.histogram(array("i", values * times), 2) == Counter(values * times)


@given(st.integers(0, 2**64 - 1), st.integers(1, 64), st.data())
def test_draw_is_the_same_everywhere(kernel, seed, cells, data):
    weight = data.draw(st.integers(-1, cells))
    grids = unpack(kernel.draw(seed, 5, 9, cells, weight, 8), 8)
    assert grids == unpack(kernels.choose("python").draw(seed, 0, 14, cells, weight, 8), 8)[5:]
    assert all(grid < 2**cells and weight in (-1, grid.bit_count()) for grid in grids)


def test_a_look_up_stays_inside_its_table():
    table = kernels.choose("native").Table([0b11, 0b10], [0])
    assert list(table.solve(pack([0xFFFF, 1] * 5, 2), Detail.PRESSES).distances) == [-1, 2] * 5


def test_the_backends_offer_the_same():
    native, pure = ({name for name in dir(kernels.choose(each)) if name[0] != "_"} for each in ("native", "python"))
    assert native == pure


def test_many_threads_search_at_once():
    kernel, masks, best = kernels.choose("native"), puzzle_of(flipfast.FLIP, (4, 4), 0).masks, brute_force()
    solvable, results, start = sorted(best), {}, threading.Barrier(16)

    def search(n):
        start.wait()
        results[n] = unpack(
            kernel.Bfs(masks, [0, 0xFFFF], 6).solve(pack(solvable[n::16] * 4, 2), Detail.PRESSES).presses, 2
        )

    threads = [threading.Thread(target=search, args=[n]) for n in range(16)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {n: [best[board] for board in solvable[n::16] * 4] for n in range(16)}


@pytest.mark.parametrize("variable", ["FLIPFAST_KERNEL", "FLIPFAST_BACKEND"])
def test_asking_for_what_is_not_there(variable, monkeypatch):
    monkeypatch.setenv(variable, "abacus")
    with pytest.raises(flipfast.FlipfastError, match=f"{variable} must be one of .*'abacus'"):
        flipfast.Solver()
