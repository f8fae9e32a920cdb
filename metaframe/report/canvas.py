"""What all figures share: one style, margins that need no layout pass, and SVG in which names stay text."""

import io
import re
import threading
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

INK, MUTED, RULE, ACCENT = "#1d2733", "#5d6b7a", "#dfe4ea", "#0b6bae"
# Okabe and Ito's colours, which colour-blind readers can tell apart, then others.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5b3f95", "#8c564b", "#9aa300", "#3d4852")
HALF, FULL = 4.9, 10.2
"""Figures' widths. All lengths are in inches."""
LETTER, LINE, LONGEST = 0.075, 0.2, 22
STEPS = (1, 2, 5, 10)  # ticks fall on multiples of these
STYLE = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "none",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "svg.fonttype": "none",
}
_settings = threading.RLock()  # matplotlib has one set of them for all threads


@contextmanager
def house_style(**more: Any) -> Iterator[None]:
    """Our settings in place of the user's, which are put back afterwards. Also a decorator."""
    with _settings, matplotlib.style.context(["default", STYLE, more]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")  # the browser draws text
        yield


def canvas(
    width: float, height: float, *, left: float = 0.7, right: float = 0.2, top: float = 0.15, bottom: float = 0.55
) -> tuple[Figure, Axes]:
    """A figure of that size, with one axes inside the margins."""
    figure = Figure((width, height))
    axes = figure.add_axes((left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height))
    # Placed by hand, the titles spare matplotlib from measuring every tick label several times.
    axes.set_title("", y=1)
    axes.xaxis.set_label_coords(0.5, (0.22 - bottom) / (height - top - bottom))
    axes.yaxis.set_label_coords((0.2 - left) / (width - left - right), 0.5)
    return figure, axes


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def short(name: str, most: int = LONGEST) -> str:
    """The name on one line. A long one loses its middle, as names tend to differ at their ends."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[len(name) - (most - 1) // 2 :]}"


def room(labels: Sequence[str]) -> float:
    """About the width of the widest label."""
    return LETTER * max(sum(map(_breadth, label)) for label in labels)


def _breadth(letter: str) -> float:
    return 1.8 if unicodedata.east_asian_width(letter) in "WF" else 1.25 if letter.isupper() or letter.isdigit() else 1


def key_shape(labels: Sequence[str], width: float) -> tuple[int, float]:
    """The columns of a key that fits the width, and its height."""
    columns = max(int(width / (room(labels) + 0.55)), 1)
    return columns, -(-len(labels) // columns) * LINE + 0.12


def add_key(figure: Figure, labels: Sequence[str], looks: Sequence[dict[str, Any]]) -> None:
    """A legend along the top, in a margin as high as `key_shape` says."""
    handles, columns = [Line2D([], [], **look) for look in looks], key_shape(labels, figure.get_figwidth())[0]
    spacing = {"borderaxespad": 0, "columnspacing": 1.2, "handletextpad": 0.5, "handlelength": 1.6}
    legend = figure.legend(handles, ["-"] * len(labels), loc="upper center", ncols=columns, **spacing)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # given at first, one that starts with an underscore may be left out


def as_svg(figure: Figure, name: str) -> str:
    """An <svg> element, the same on every call, whose ids differ from those of a figure with another name."""
    text = io.StringIO()
    with house_style(**{"svg.hashsalt": name}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = text.getvalue()
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
