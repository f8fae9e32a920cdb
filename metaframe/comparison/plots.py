"""A comparison's figures. Each takes a Comparison and gives a matplotlib Figure."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from metaframe.comparison.ranking import alike
from metaframe.comparison.result import Comparison
from metaframe.errors import MetaframeError, suggest
from metaframe.report.canvas import (
    HALF,
    INK,
    MUTED,
    STEPS,
    add_key,
    canvas,
    colour,
    house_style,
    key_shape,
    room,
    short,
)
from metaframe.report.plots.search import score_canvas

DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (8, 2)))
ROW = 0.24


@house_style()
def held_out(result: Comparison, data: str) -> Figure:
    """Each recipe's held-out balanced accuracy on one data set: a dot for each seed, and a bar at their mean."""
    runs = _of(data, result.runs)
    labels = [short(name) for name in result.recipes]
    figure, axes = canvas(HALF, ROW * len(labels) + 0.75, left=room(labels) + 0.2, right=0.3, top=0.05)
    for row, name in enumerate(result.recipes):
        if scores := [run.held_out for run in runs if run.recipe == name]:
            axes.plot(scores, [row] * len(scores), "o", color=colour(row), alpha=0.6, mew=0, clip_on=False)
            axes.plot(sum(scores) / len(scores), row, "|", color=INK, markersize=13, mew=2, clip_on=False)
    axes.set_yticks(range(len(labels)), labels, color=INK)
    axes.set(ylim=(len(labels) - 0.4, -0.6), xlabel="Held-out balanced accuracy")
    axes.set_xlim(min(run.held_out for run in runs) - 0.03, min(max(run.held_out for run in runs) + 0.03, 1))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=STEPS))
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.tick_params(axis="y", length=0)
    axes.grid()
    return figure


@house_style()
def convergence(result: Comparison, data: str) -> Figure:
    """Mean search scores on one data set. Only curves with the same letter and dashes measure the same thing."""
    curves, names = _of(data, result.curves), list(result.recipes)
    fitnesses = [entrant.fitness or "own" for entrant in result.recipes.values()]
    rows = [names.index(curve.recipe) for curve in curves]
    labels, kinds = [f"{short(names[row])} ({fitnesses[row]})" for row in rows], list(dict.fromkeys(fitnesses))
    looks: list[dict[str, Any]] = [
        {"color": colour(row), "linestyle": DASHES[kinds.index(fitnesses[row]) % len(DASHES)]} for row in rows
    ]
    figure, axes = score_canvas("Subsets proposed", top=key_shape(labels, HALF)[1])
    for curve, look in zip(curves, looks, strict=True):
        axes.plot(*zip(*curve.points, strict=True), marker="o", markersize=3.5, markevery=[-1], **look)
    axes.set_xlim(left=0)
    add_key(figure, labels, looks)
    return figure


@house_style()
def critical_difference(result: Comparison) -> Figure:
    """Mean ranks, with a bar under recipes that the tests cannot tell apart, and Nemenyi's distance for scale."""
    if (ranking := result.ranking) is None or ranking.critical_difference is None:
        raise MetaframeError("A critical-difference plot needs at least 3 finished recipes and 2 data sets.")
    ranks, bars, distance = ranking.ranks, alike(ranking), ranking.critical_difference
    labels, count, half = [short(name, 16) for name in ranks], len(ranks), (len(ranks) + 1) // 2
    first, side = 0.15 + 0.12 * len(bars), room(labels) + 0.3
    depth = first + ROW * half
    figure, axes = canvas(HALF, depth + 0.85, left=side, right=side, top=0.85, bottom=0)
    axes.set(xlim=(1, count), ylim=(depth, 0), yticks=[])  # y is in inches
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.xaxis.tick_top()
    axes.set_xticks(range(1, count + 1, 1 + count // 13))
    for place, (name, label) in enumerate(zip(ranks, labels, strict=True)):
        is_left = place < half
        y = first + ROW * (0.4 + (place if is_left else count - 1 - place))
        x = 1 - count / 25 if is_left else count + count / 25
        line = colour(list(result.recipes).index(name))
        axes.plot([ranks[name], ranks[name], x], [0, y, y], color=line, linewidth=1.3, clip_on=False)
        reach = (-4 if is_left else 4, 0)
        where: dict[str, Any] = {"ha": "right" if is_left else "left", "va": "center", "annotation_clip": False}
        axes.annotate(label, (x, y), reach, textcoords="offset points", **where)
    for number, bar in enumerate(bars, 1):
        axes.plot([ranks[bar[0]], ranks[bar[-1]]], [0.12 * number] * 2, color=INK, linewidth=3.5, clip_on=False)
    if distance <= count - 1:
        axes.plot([1, 1 + distance], [-0.45] * 2, "|-", color=MUTED, linewidth=1, clip_on=False)
    axes.text(1, -0.58, f"Nemenyi's critical difference: {distance:.2f}", color=MUTED)
    return figure


def _of(data: str, rows: list[Any]) -> list[Any]:
    if not (own := [row for row in rows if row.data == data]):
        raise MetaframeError(f"There is nothing to plot for {data!r}. {suggest(data, sorted({r.data for r in rows}))}")
    return own
