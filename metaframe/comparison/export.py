"""The files of a comparison."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import attrs
import tomli_w

from metaframe.comparison import plots
from metaframe.comparison.result import Comparison, Fold, Run
from metaframe.comparison.tables import SEARCH_SCORES, all_tables, as_latex, as_markdown
from metaframe.comparison.verdict import counted
from metaframe.report.page import render
from metaframe.results.files import as_csv, as_json, write_atomically


def export(result: Comparison, folder: Path) -> None:
    tables = all_tables(result).values()
    write_atomically(folder / "runs.csv", _tidy(Run, result.runs))
    write_atomically(folder / "folds.csv", _tidy(Fold, result.folds))
    write_atomically(folder / "tables.md", as_markdown(result.verdict, tables))
    write_atomically(folder / "tables.tex", as_latex(tables))
    write_atomically(folder / "report.html", render_comparison(result))
    write_atomically(folder / "result.json", as_json(result.as_dict()))  # last, so that it vouches for the others


def render_comparison(result: Comparison) -> str:
    """One HTML file's text, which needs no network."""
    helpers = {"plots": plots, "counted": counted, "as_toml": tomli_w.dumps, "search_scores": SEARCH_SCORES}
    return render("comparison.html", result=result, tables=all_tables(result), **helpers)


def _tidy(kind: type, rows: Iterable[Any]) -> str:
    cells = ([" | ".join(cell) if isinstance(cell, list) else cell for cell in attrs.astuple(row)] for row in rows)
    return as_csv(list(attrs.fields_dict(kind)), cells)
