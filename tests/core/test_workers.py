import time

import pytest

from flipfast.core.workers import ordered_map


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_results_and_errors_come_in_turn(threads):
    def square(n):
        time.sleep(n % 3 / 5000)
        return n * n // (n not in (40, 41))

    results = ordered_map(square, range(100), threads)
    assert [next(results) for _ in range(40)] == [n * n for n in range(40)]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_runs_only_a_little_ahead_and_stops_when_closed():
    done = []
    results = ordered_map(done.append, range(10**12), 3)
    next(results)
    time.sleep(0.05)
    results.close()
    count = len(done)
    time.sleep(0.05)
    assert len(done) == count <= 7
