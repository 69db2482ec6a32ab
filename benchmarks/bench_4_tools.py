"""generate, stats and check"""

from workloads import ROWS, flipfast, scaled, write_boards


def bench_generate(figures, folder):
    generate = "generate", scaled(50e6), "--repeats", "--distance", "any", "--seed", 1
    flipfast(*generate, "-o", folder / "in.txt")()
    times = figures.compare(flipfast(*generate), flipfast(folder / "in.txt"))
    figures.time_ratio("`generate 50000000 --repeats --distance any`, against solving that file", times, 5)


def bench_stats(figures, gigabyte):
    times = figures.compare(flipfast("stats", gigabyte), flipfast(gigabyte), rounds=31)
    figures.time_ratio("`stats` on 1 GB, against solving it", times, 1)


def bench_check(figures, folder):
    checks = []
    for count in (10 * scaled(1e6), scaled(1e6)):
        boards, answers = write_boards(folder / f"{count}.txt", ROWS, count), folder / f"{count}.out"
        flipfast(boards, "-o", answers)()
        checks.append(flipfast("check", boards, answers))
    figures.growth("`check` of 10M answers, against 1M", *checks)
