"""The tables of a comparison, laid out once for the page, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Sequence

import attrs

from metaframe.comparison.result import Comparison, Ranking

SEARCH_SCORES = (
    "A search score is optimistic and is never an accuracy. Scores of different fitnesses (letters) are not comparable."
)
# title, factor, format, remark
MEASURES = {
    "held_out": ("Held-out balanced accuracy (%)", 100, ".1f", "On samples that had no part in choosing the panel."),
    "search_score": ("Search score (optimistic)", 1, "z.3f", SEARCH_SCORES),
    "size": ("Panel size", 1, ".1f", "The mean number of genes over a seed's folds."),
    "stability": ("Stability", 1, "z.2f", "Nogueira's index of a seed's folds: 1 for equal panels, 0 for chance."),
    "seconds": ("Seconds for one panel", 1, ".3f", "By the clock, so other work and first-time compiling add to it."),
}
LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # at the start of a row they would be an argument of the \\ before
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


@attrs.frozen
class Table:
    title: str
    remark: str
    header: list[str]
    rows: list[list[str]]
    words: int
    """How many columns, from the left, hold words rather than numbers."""


def all_tables(result: Comparison) -> dict[str, Table]:
    """Those that have rows."""
    tables = {measure: _measure(result, measure) for measure in MEASURES}
    if ranking := result.ranking:
        tables = {"ranks": _ranks(ranking), **tables, "pairs": _pairs(ranking)}
    return {name: table for name, table in tables.items() if table.rows}


def _measure(result: Comparison, measure: str) -> Table:
    title, factor, style, remark = MEASURES[measure]
    fitness = ["Fitness"] if measure == "search_score" else []
    rows = []
    for each in (each for each in result.summary if getattr(each, measure)):
        letter = [result.recipes[each.recipe].fitness or "own"] if fitness else []
        figures = ["-" if x is None else f"{x * factor:{style}}" for x in attrs.astuple(getattr(each, measure))]
        rows.append([each.data, each.recipe, *letter, *figures, str(each.seeds)])
    header = ["Data set", "Recipe", *fitness, "Best", "Mean", "Worst", "SD", "Seeds"]
    return Table(title, remark, header, rows, 2 + len(fitness))


def _ranks(ranking: Ranking) -> Table:
    rows = [[name, f"{rank:.2f}", f"{100 * ranking.means[name]:.1f}"] for name, rank in ranking.ranks.items()]
    remark = "Means over the data sets, by held-out balanced accuracy. Rank 1 is the best."
    return Table("Ranking", remark, ["Recipe", "Mean rank", "Held out (%)"], rows, 1)


def _pairs(ranking: Ranking) -> Table:
    rows = [
        [
            *(pair.first, pair.second, f"{100 * pair.lead:+z.1f}", str(pair.wins), str(pair.losses)),
            *(f"{pair.p_value:.2g}", f"{pair.holm_p_value:.2g}", "yes" if pair.differ else "no"),
        ]
        for pair in ranking.pairs
    ]
    remark = (
        "Two-sided, on each data set's mean held-out balanced accuracy; the lead is in points. "
        "Two recipes differ when Friedman's p and the Holm-corrected p are both below 0.05."
    )
    header = ["Recipe", "Against", "Lead", "Wins", "Losses", "p", "Holm p", "Differ"]
    return Table("Wilcoxon signed-rank tests", remark, header, rows, 2)


def as_markdown(verdict: Sequence[str], tables: Iterable[Table]) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~#])", r"\\\1", _one_line(text))

    lines = ["# Comparison of recipes", "", *(f"- {plain(sentence)}" for sentence in verdict)]
    for table in tables:
        rule = ["---" if column < table.words else "---:" for column in range(len(table.header))]
        lines += ["", f"## {table.title}", "", table.remark, ""]
        lines += [f"| {' | '.join(map(plain, row))} |" for row in (table.header, rule, *table.rows)]
    return "\n".join(lines) + "\n"


def as_latex(tables: Iterable[Table]) -> str:
    def plain(text: str) -> str:
        return _one_line(text).translate(str.maketrans(LATEX))

    lines = [r"% Needs \usepackage{booktabs,longtable}"]
    for table in tables:
        header, *rows = (" & ".join(map(plain, row)) + r" \\" for row in (table.header, *table.rows))
        columns = "l" * table.words + "r" * (len(table.header) - table.words)
        caption = plain(f"{table.title}. {table.remark}")
        lines += ["", rf"\begin{{longtable}}{{{columns}}}", rf"\caption{{{caption}}} \\"]
        top = [r"\toprule", header, r"\midrule"]
        lines += [*top, r"\endfirsthead", *top, r"\endhead", *rows, r"\bottomrule", r"\end{longtable}"]
    return "\n".join(lines) + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())
