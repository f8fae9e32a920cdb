"""A result in the terminal: the held-out verdict first, the search's own score last."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table

from metaframe.errors import listing
from metaframe.results.result import Interval, Performance, Result

MOST_ROWS = 50


def say(text: str = "", style: str | None = None) -> None:
    Console(markup=False, highlight=False, emoji=False).print(text, style=style, soft_wrap=True)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    grid = Table(box=None, pad_edge=False)
    for title in header:
        grid.add_column(title, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    Console(markup=False, highlight=False, emoji=False).print("", grid)


def print_summary(result: Result, folder: Path) -> None:
    data, classes = result.data, listing(f"{name}: {count}" for name, count in result.classes.items())
    say(f"{data.name}: {data.samples} samples ({classes}), {data.genes:,} genes; recipe {result.recipe['name']}\n")
    say(result.verdict[0], "bold")
    for sentence in result.verdict[1:]:
        say(sentence)
    if held_out := result.held_out:
        title = f"Held out ({held_out.folds} folds x {held_out.repeats})"
        rows = _performance_rows(held_out)
        rows += [(f"baseline: {name}", f"{each.balanced_accuracy:.1%}", "") for name, each in result.baselines.items()]
        if stability := result.stability:
            rows.append(("stability", f"{stability.index:.2f}", _span(stability.interval, ".2f")))
        table([title, "", "95% interval"], rows)
    if result.test:
        table(["Independent cohort", "", "95% interval"], _performance_rows(result.test))

    genes = [
        (
            f"{gene.name} ({gene.symbol})" if gene.symbol else gene.name,
            gene.highest_in,
            "" if gene.frequency is None else f"{gene.frequency:.0%}",
            ", ".join(other.gene for other in gene.stand_ins),
        )
        for gene in result.gene_table[:MOST_ROWS]
    ]
    table([f"Panel ({len(result.genes)})", "highest in", "chosen in folds", "stand-ins"], genes)
    if len(result.genes) > MOST_ROWS:
        say("The others are in genes.csv.")
    say()
    if data.planted:
        found = [gene for gene in data.planted if gene in result.genes]
        say(f"Planted genes found: {len(found)} of {len(data.planted)} ({listing(found, MOST_ROWS) or 'none'}).")
    if result.search_score is not None:
        say(f"The search's own score (optimistic, not an accuracy): {result.search_score:.3f}, "
            f"from {result.evaluations:,} distinct subsets.")  # fmt: skip
    for note in result.notes:
        say(f"Note: {note}")
    say(f"Saved in {folder}" + ("; open report.html there." if (folder / "report.html").exists() else "."))


def _performance_rows(scores: Performance) -> list[tuple[str, str, str]]:
    return [
        ("balanced accuracy", f"{scores.balanced_accuracy:.1%}", _span(scores.interval)),
        ("accuracy", f"{scores.accuracy:.1%}", _span(scores.accuracy_interval)),
        ("AUC", f"{scores.auc:.2f}", _span(scores.auc_interval, ".2f")),
        *(
            (f"recall: {name}", f"{hit:.1%}", _span(scores.recall_intervals[name]))
            for name, hit in scores.recall.items()
        ),
    ]


def _span(interval: Interval, style: str = ".0%") -> str:
    return f"{interval[0]:{style}} to {interval[1]:{style}}"
