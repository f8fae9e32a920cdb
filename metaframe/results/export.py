"""The files of a finished selection."""

from pathlib import Path

import tomli_w

from metaframe.results.files import as_csv, as_json, write_atomically
from metaframe.results.model import FILE
from metaframe.results.result import Result


def export(result: Result, folder: Path, *, report: bool = True) -> None:
    write_atomically(folder / "recipe.toml", tomli_w.dumps(result.recipe))
    write_atomically(folder / "genes.csv", _genes(result))
    if result.samples:
        write_atomically(folder / "held-out.csv", _held_out(result))
    write_atomically(folder / FILE, result.model.as_json())
    if report:
        from metaframe.report import render_report

        write_atomically(folder / "report.html", render_report(result))
    write_atomically(folder / "result.json", as_json(result.as_dict()))  # last, so that it vouches for the others


def _genes(result: Result) -> str:
    rows = [
        [gene.name, gene.symbol, gene.highest_in, gene.frequency, " | ".join(other.gene for other in gene.stand_ins)]
        for gene in result.gene_table
    ]
    return as_csv(["gene", "symbol", "highest_in", "selection_frequency", "stand_ins"], rows)


def _held_out(result: Result) -> str:
    rows = [
        [sample.name, repeat, sample.label, predicted, *probabilities]
        for sample in result.samples
        for repeat, (predicted, probabilities) in enumerate(zip(sample.predicted, sample.probabilities, strict=True), 1)
    ]
    return as_csv(["sample", "repeat", "class", "predicted", *(f"p({name})" for name in result.classes)], rows)
