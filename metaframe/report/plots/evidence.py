"""How the procedure did on samples that it had not seen."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from sklearn.metrics import roc_curve

from metaframe.errors import MetaframeError
from metaframe.report.canvas import (
    ACCENT,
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
from metaframe.results.result import Performance, Result

ROC_STEPS = 500
MOST_NUMBERED = 12
CHANCE = {"color": MUTED, "linewidth": 1, "linestyle": (0, (4, 3))}


@house_style()
def roc(result: Result) -> Figure:
    """Held-out ROC curves of each class against the rest, averaged over repeats. Two classes need only one."""
    _held_out(result)
    names = list(result.classes)[: 1 if len(result.classes) == 2 else None]
    labels = [f"{short(name)} against the rest" if len(names) == 1 else short(name) for name in names]
    key = key_shape(labels, HALF)[1]
    figure, axes = canvas(HALF, 3.7 + key, top=key)
    truth = np.array([sample.label for sample in result.samples], dtype=object)
    probabilities, grid = np.array([each.probabilities for each in result.samples]), np.linspace(0, 1, ROC_STEPS + 1)
    for code, name in enumerate(names):
        curves = [np.interp(grid, *roc_curve(truth == name, repeat)[:2]) for repeat in probabilities[:, :, code].T]
        axes.plot([0, *grid], [0, *np.mean(curves, axis=0)], color=colour(code))
    axes.plot([0, 1], [0, 1], **CHANCE)  # type: ignore[arg-type]
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="False positive rate", ylabel="True positive rate")
    add_key(figure, labels, [{"color": colour(code)} for code in range(len(names))])
    return figure


def confusion(result: Result) -> Figure:
    """Held-out predictions by true class, summed over repeats, and shaded by their share of the row."""
    return _confusion(_held_out(result), list(result.classes))


def cohort_confusion(result: Result) -> Figure:
    """The final model's predictions for the independent cohort."""
    if result.test is None:
        raise MetaframeError("This result has no independent cohort; give one with --test or test=.")
    return _confusion(result.test, list(result.classes))


@house_style()
def _confusion(scores: Performance, classes: list[str]) -> Figure:
    counts, labels = np.array(scores.confusion), [short(name, 16) for name in classes]
    shares, reach = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), room(labels)
    left = max(reach + 0.45, 0.9)
    side = HALF - left - 0.6
    upright = reach > side / len(labels)
    bottom = 0.4 + (reach if upright else 0.15)
    figure, axes = canvas(HALF, side + bottom + 0.1, left=left, right=0.6, top=0.1, bottom=bottom)
    edges, size = np.arange(len(labels) + 1) - 0.5, min(9.5, 60 * side / len(labels))
    axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=-0.03, vmax=1.1, edgecolor="white", linewidth=1)
    if len(labels) <= MOST_NUMBERED:
        digits = min(14, 100 * side / len(labels) / len(str(counts.max())))
        for row, column in np.argwhere(counts + (len(labels) <= 5)):  # zeros would crowd a large table
            ink = "white" if shares[row, column] > 0.6 else INK
            axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=ink, size=digits)
    turned = {"rotation": 90, "rotation_mode": "anchor", "ha": "right", "va": "center"} if upright else {}
    axes.set_xticks(range(len(labels)), labels, color=INK, size=size, **turned)  # type: ignore[arg-type]
    axes.set_yticks(range(len(labels)), labels, color=INK, size=size)
    axes.tick_params(length=0)
    axes.set(xlabel="Predicted class", ylabel="True class", frame_on=False, ylim=(edges[-1], edges[0]))
    return figure


@house_style()
def accuracy_by_size(result: Result) -> Figure:
    """Held-out balanced accuracy, with its 95% band, of panels of several sizes cut from each fold's search."""
    if not result.by_size:
        raise MetaframeError("This result has no accuracy by size, which needs a finished validation.")
    sizes, chance = [point.size for point in result.by_size], result.baselines["chance"].balanced_accuracy
    low, high = np.array([point.interval for point in result.by_size]).T
    figure, axes = canvas(HALF, 3.1, left=0.8)
    axes.fill_between(sizes, low, high, color=ACCENT, alpha=0.14, linewidth=0)
    axes.plot(sizes, [point.balanced_accuracy for point in result.by_size], "o-", color=ACCENT, markersize=4)
    axes.axhline(chance, **CHANCE)  # type: ignore[arg-type]
    x = 0.1 if len(result.genes) ** 2 > sizes[0] * sizes[-1] else 0.9  # across from the panel's mark
    axes.text(x, chance - 0.01, "chance", transform=axes.get_yaxis_transform(), color=MUTED, ha="center", va="top")
    axes.set(xscale="log", ylim=(max(min(chance, *low) - 0.08, 0), 1.02))
    axes.set(xlabel="Genes in the panel", ylabel="Held-out balanced accuracy")
    ticks = _spaced(sizes)
    axes.set_xticks(ticks, map(str, ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=STEPS))
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="y")
    _mark(axes, len(result.genes), "this panel")
    return figure


@house_style()
def permutations(result: Result) -> Figure:
    """The balanced accuracies that shuffled labels reached, and the real one."""
    if (test := result.permutation_test) is None:
        raise MetaframeError("This result has no permutation test; ask for one with --permutations or permutations=.")
    figure, axes = canvas(HALF, 3.1, right=0.3)
    axes.stairs(*np.histogram(test.shuffled, np.linspace(0, 1, 41)), fill=True, color="#9fb0c0")
    axes.set(xlim=(0, 1.01), xlabel="Held-out balanced accuracy", ylabel="Shuffles")
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    _mark(axes, test.observed, "real labels")
    return figure


def _mark(axes: Axes, x: float, label: str) -> None:
    axes.axvline(x, color=INK, linewidth=1)
    axes.annotate(label, (x, 1), (0, 2), xycoords=axes.get_xaxis_transform(), textcoords="offset points", ha="center")


def _spaced(sizes: list[int]) -> list[int]:
    """The sizes whose labels do not touch on a log axis."""
    ticks, step = sizes[:1], (sizes[-1] / sizes[0]) ** (1 / 13)
    for size in sizes[1:]:
        if size >= ticks[-1] * step:
            ticks.append(size)
    return ticks


def _held_out(result: Result) -> Performance:
    if result.held_out is None:
        raise MetaframeError("This result has no held-out predictions, which need a finished validation.")
    return result.held_out
