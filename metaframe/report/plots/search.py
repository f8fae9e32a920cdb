"""What the search saw. Its score was raised on these very samples, so it is no accuracy."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from metaframe.errors import MetaframeError
from metaframe.report.canvas import ACCENT, HALF, MUTED, STEPS, canvas, house_style
from metaframe.results.result import Result


@house_style()
def convergence(result: Result) -> Figure:
    """The search's best score against the subsets that it had proposed."""
    if not result.history:
        raise MetaframeError("This result has no convergence curve, as its recipe does not search.")
    figure, axes = score_canvas("Subsets proposed")
    axes.step(*zip(*result.history, strict=True), "o-", where="post", color=MUTED, markevery=[-1], markersize=4)
    return figure


@house_style()
def front(result: Result) -> Figure:
    """The search's best score at each panel size that it met, under a line for the best with at most that many."""
    if not result.front:
        raise MetaframeError("This result has no front, as its recipe does not search.")
    sizes, scores = np.array(sorted((len(point.genes), point.search_score) for point in result.front)).T
    figure, axes = score_canvas("Genes in the panel")
    axes.step(sizes, np.maximum.accumulate(scores), where="post", color=MUTED, linewidth=1.2)
    axes.plot(sizes, scores, "o", color=MUTED, markersize=3.5)
    chosen = sizes == len(result.genes)
    axes.plot(sizes[chosen], scores[chosen], "o", color=ACCENT, markersize=8)
    return figure


def score_canvas(against: str, top: float = 0.15) -> tuple[Figure, Axes]:
    """Axes for search scores, which always say that they are optimistic."""
    figure, axes = canvas(HALF, 2.95 + top, left=0.85, right=0.3, top=top)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=STEPS, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=STEPS))
    axes.set(xlabel=against, ylabel="Search score (optimistic)")
    axes.grid(axis="y")
    return figure, axes
