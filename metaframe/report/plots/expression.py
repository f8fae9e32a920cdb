"""The panel's values in the samples that chose it."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from metaframe.arrays import Floats, Ints
from metaframe.report.canvas import (
    FULL,
    INK,
    LETTER,
    LINE,
    MUTED,
    RULE,
    STEPS,
    add_key,
    canvas,
    colour,
    house_style,
    key_shape,
    room,
    short,
)
from metaframe.results.result import Result
from metaframe.selection.prepare import Preparation

MOST_COLUMNS, MOST_NAMED, MOST_GENES, MOST_DOTS = 1000, 50, 12, 400
HIGHEST_LOG = 50  # no logarithm of an intensity or a count is this large
REACH = 2.5
CELL_HEIGHT = 2.0


@house_style()
def heat_map(result: Result) -> Figure:
    """Standard scores, with samples in order of class and genes in order of the class that they are highest in."""
    (values, _), labels, classes = _values(result), np.array(result.model.labels), list(result.classes)
    rows = np.argsort([classes.index(gene.highest_in) for gene in result.gene_table], kind="stable")
    columns = _thinned(np.argsort(labels, kind="stable"), MOST_COLUMNS)
    scores = np.where(np.isnan(values), np.nan, Preparation.learn(values, "standard")[1])[np.ix_(columns, rows)].T
    genes, named = [short(_gene_names(result)[row]) for row in rows], len(rows) <= MOST_NAMED
    key = key_shape(names := [short(name) for name in classes], FULL)[1] + 0.15
    tall = float(np.clip(0.3 * len(rows), 0.9, max(3.6, 0.17 * len(rows)) if named else 6))
    left, height = room(genes) + 0.2 if named else 0.4, tall + key + 0.35
    figure, axes = canvas(FULL, height, left=left, right=0.9, top=key, bottom=0.35)
    shades = colormaps["RdBu_r"].with_extremes(bad="#8a949e")
    image = axes.imshow(scores, shades, aspect="auto", interpolation="none", vmin=-REACH, vmax=REACH)

    edges = np.concatenate(([0], np.cumsum(np.bincount(labels[columns], minlength=len(classes))))) - 0.5
    band: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False, "linewidth": 7}
    axes.hlines([1 + 0.09 / tall] * len(classes), edges[:-1], edges[1:], list(map(colour, range(len(names)))), **band)
    axes.vlines(edges[1:-1], -0.5, len(rows) - 0.5, "white", linewidth=2)
    axes.set(xticks=[], xlim=edges[[0, -1]], ylim=(len(rows) - 0.5, -0.5), frame_on=False)
    axes.set(xlabel=f"{len(columns):,} samples", ylabel="" if named else f"{len(rows):,} genes")
    axes.set_yticks(range(len(rows) if named else 0), genes if named else [], color=INK)
    axes.tick_params(length=0)
    _add_class_key(figure, names)

    place = figure.add_axes((1 - 0.72 / FULL, 0.35 / height, 0.12 / FULL, min(tall, 1.5) / height))
    figure.colorbar(image, place, ticks=[-2, 0, 2], label="z-score")
    place.set_frame_on(False)
    return figure


@house_style()
def expression_by_class(result: Result) -> Figure:
    """For the panel's first genes, each on its own scale: samples as dots, and each class's median and quartiles."""
    (values, unit), labels = _values(result), np.array(result.model.labels)
    genes, names = _gene_names(result)[:MOST_GENES], [short(name) for name in result.classes]
    lines = -(-len(genes) // (6 if len(names) <= 3 else 4 if len(names) <= 6 else 3))
    across = -(-len(genes) // lines)
    wide, key = min((FULL - 0.4) / across, 1.5 + 0.4 * len(names)), key_shape(names, FULL)[1]
    side, tall = (FULL - 0.4 - wide * across) / 2, lines * CELL_HEIGHT
    figure, axes = canvas(FULL, tall + key, left=side + 0.3, right=side + 0.1, top=key, bottom=0)
    # All genes share one axes, measured in inches: one for each would take most of the report's time.
    axes.set(xlim=(0, wide * across), ylim=(0, tall), xticks=[], yticks=[], frame_on=False)
    figure.text((side + 0.2) / FULL, tall / 2 / (tall + key), unit, rotation=90, rotation_mode="anchor", ha="center")
    for number, gene in enumerate(genes):
        x, y = number % across * wide + 0.5, tall - (number // across + 1) * CELL_HEIGHT + 0.12
        title = short(gene, int(wide / LETTER / 1.25))
        axes.text(x + (wide - 0.6) / 2, y + CELL_HEIGHT - LINE - 0.17, title, ha="center", weight="bold")
        _draw_gene(axes, values[:, number], labels, (x, y, wide - 0.6, CELL_HEIGHT - LINE - 0.3))
    _add_class_key(figure, names)
    return figure


def _draw_gene(axes: Axes, values: Floats, labels: Ints, cell: tuple[float, float, float, float]) -> None:
    (x, y, width, height), known, classes = cell, ~np.isnan(values), labels.max() + 1
    if not known.any():
        return
    low, high = values[known].min(), values[known].max()
    low, high = (low, high) if high > low else (low - 1, high + 1)
    heights, slot = y + (values - low) / (high - low) * height, width / classes
    ticks = [tick for tick in MaxNLocator(5, steps=STEPS).tick_values(low, high) if low <= tick <= high]
    levels = np.interp(ticks, (low, high), (y, y + height))
    axes.add_collection(LineCollection([[(x, at), (x + width, at)] for at in levels], colors=RULE, lw=0.8), False)
    for tick, level in zip(ticks, levels, strict=True):
        axes.text(x - 0.05, level, f"{tick + 0:.6g}", ha="right", va="center", color=MUTED, size=8.5)
    boxes = []
    for code in np.unique(labels[known]):
        own, middle = heights[known & (labels == code)], x + (code + 0.5) * slot
        dots = _thinned(own, max(MOST_DOTS // classes, 1))
        scatter = (np.arange(len(dots)) * 0.618 + 0.5) % 1 - 0.5  # even, and the same every time
        axes.plot(middle + scatter * slot * 0.55, dots, "o", color=colour(code), alpha=0.6, ms=3.2, mew=0, zorder=2)
        lower, median, upper = np.percentile(own, [25, 50, 75])
        a, b = middle - slot * 0.38, middle + slot * 0.38
        boxes += [[(a, median), (b, median), (b, edge), (a, edge)] for edge in (lower, upper)]
    axes.add_collection(PolyCollection(boxes, facecolors="none", edgecolors=INK, linewidths=0.8, zorder=3), False)


def _values(result: Result) -> tuple[Floats, str]:
    """(samples, genes), and their unit. Raw intensities are logged, or a few large ones would hide all the rest."""
    values = np.array(result.model.values, dtype=np.float64)
    if result.model.counted_genes:
        return values, "log counts per million"
    if (values > HIGHEST_LOG).any() and not (values < 0).any():
        return np.log2(values + 1), "log2(value + 1)"
    return values, "Expression"


def _gene_names(result: Result) -> list[str]:
    return [f"{gene.symbol} ({gene.name})" if gene.symbol else gene.name for gene in result.gene_table]


def _thinned(items: np.ndarray, most: int) -> np.ndarray:
    return items if len(items) <= most else items[np.linspace(0, len(items) - 1, most).astype(int)]


def _add_class_key(figure: Figure, names: list[str]) -> None:
    add_key(figure, names, [{"color": colour(code), "marker": "s", "linestyle": ""} for code in range(len(names))])
