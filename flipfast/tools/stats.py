"""Counts the boards of files at each distance."""

from collections import Counter
from contextlib import closing

from ..core.batch import Answers, Batch, Histogram
from ..engines import EngineCache
from ..kernels.contract import Detail
from ..pipeline.driver import Pipeline
from ..pipeline.jobs import Solve


class _Count(Solve[Histogram]):
    all_proven = True

    def finish(self, batch: Batch, answers: Answers) -> Histogram:
        if not answers.proven:
            self.all_proven = False
        return answers.histogram(self.engines.kernel)


def file_census(pipeline: Pipeline, engines: EngineCache) -> tuple[Histogram, bool]:
    """Return the histogram of the pipeline's boards, and whether all their distances are known to be optimal."""
    total: Histogram = Counter()
    job = _Count(engines, Detail.DISTANCES)
    with closing(pipeline.run(job)) as results:
        for result in results:
            if isinstance(result, Counter):
                total.update(result)
    return total, job.all_proven
