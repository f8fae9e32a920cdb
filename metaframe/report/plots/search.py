"""What the search saw. Its score was raised on these very samples, so it is no accuracy."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from metaframe.errors import MetaframeError
from metaframe.report.canvas import ACCENT, HALF, MUTED, canvas, house_style
from metaframe.results.result import Result

SCORE = "Search score (optimistic)"


@house_style()
def convergence(result: Result) -> Figure:
    """The search's best score against the subsets that it had proposed."""
    if not result.history:
        raise MetaframeError("This result has no convergence curve, as its recipe does not search.")
    return _scores(result.history, "Subsets proposed", result.history[-1])


@house_style()
def front(result: Result) -> Figure:
    """The search's best score at each panel size that it met."""
    if not result.front:
        raise MetaframeError("This result has no front, as its recipe does not search.")
    points = sorted((len(point.genes), point.search_score) for point in result.front)
    return _scores(points, "Genes in the panel", next((p for p in points if p[0] == len(result.genes)), None))


def _scores(points: list[tuple[int, float]], title: str, chosen: tuple[int, float] | None) -> Figure:
    figure, axes = canvas(HALF, 3.1, left=0.85, right=0.3)
    axes.step(*zip(*points, strict=True), where="post", color=MUTED, marker="." if len(points) < 40 else "")
    if chosen:
        axes.plot(*chosen, "o", color=ACCENT)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(4))
    axes.set(xlabel=title, ylabel=SCORE)
    axes.grid(axis="y")
    return figure
