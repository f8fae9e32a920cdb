"""The page of one selection."""

from collections import Counter
from typing import Any

import numpy as np
import tomli_w

from metaframe.report import plots
from metaframe.report.methods import methods
from metaframe.report.page import render
from metaframe.report.plots import expression
from metaframe.results.result import Result


def render_report(result: Result) -> str:
    """One HTML file's text, which needs no network. The same result gives the same text."""
    return render(
        "selection.html",
        result=result,
        plots=plots,
        limits={"dots": expression.MOST_DOTS, "genes": expression.MOST_GENES, "columns": expression.MOST_COLUMNS},
        mistakes=_mistakes(result),
        methods=methods(result),
        recipe=tomli_w.dumps(result.recipe),
    )


def _mistakes(result: Result) -> list[dict[str, Any]]:
    """The samples that were wrong in at least half of the repeats, the worst first."""
    rows: list[dict[str, Any]] = []
    for sample in result.samples:
        wrong = [label for label in sample.predicted if label != sample.label]
        if 2 * len(wrong) >= len(sample.predicted):
            own = np.mean(sample.probabilities, axis=0)[list(result.classes).index(sample.label)]
            rows.append({"sample": sample, "wrong": len(wrong), "as": Counter(wrong).most_common(1)[0][0], "own": own})
    return sorted(rows, key=lambda row: (-row["wrong"], row["own"]))
