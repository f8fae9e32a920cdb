"""Shares slow batches among threads. Scores depend on the subset alone, so results cannot change."""

import time

import numpy as np

from metaframe.arrays import Floats, Subsets
from metaframe.components import Control, Scorer

WORTH_SHARING = 0.001  # seconds; handing over a quicker batch costs more than it saves


def threaded(score: Scorer, control: Control) -> Scorer:
    from concurrent.futures import ThreadPoolExecutor

    pool, seconds_each = ThreadPoolExecutor(), 0.0  # its threads start on first use, and end when the scorer is dropped

    def timed(subsets: Subsets, floors: Floats | None) -> Floats:
        nonlocal seconds_each
        began = time.perf_counter()
        scores = score(subsets, floors)
        seconds_each = (time.perf_counter() - began) / len(subsets)
        return scores

    def shared(subsets: Subsets, floors: Floats | None) -> Floats:
        if (threads := control.threads) == 1:
            return score(subsets, floors)
        if seconds_each * len(subsets) < WORTH_SHARING:
            return timed(subsets, floors)
        parts = np.array_split(np.arange(len(subsets)), min(threads, len(subsets)))
        scored = pool.map(lambda rows: timed(subsets[rows], None if floors is None else floors[rows]), parts)
        return np.concatenate(list(scored))

    return shared
