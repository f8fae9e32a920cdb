"""Show what is understood of a data file."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from metaframe.cli.data_options import add_data_options, read_options
from metaframe.errors import listing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a data file, a GEO accession such as GSE4107, or 'demo'")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_data_options(parser)


def run(args: Namespace) -> int:
    from metaframe.data.summary import summarise

    facts = summarise(args.data, **read_options(args))
    if args.json:
        print(json.dumps(facts))
    else:
        _show(facts)
    return 0


def _show(facts: dict[str, Any]) -> None:
    from rich.console import Console
    from rich.table import Table

    from metaframe.data.labels import describe

    def some(names: list[str]) -> str:
        return f"{len(names):,} ({listing(names, 5)})" if names else ""

    share = facts["missing"] / (facts["samples"] * facts["genes"])
    rows = {
        "File": facts["name"],
        "Shape": f"{facts['samples']:,} samples, {facts['genes']:,} genes",
        "Classes": describe(facts["classes"], 30) or "not chosen",
        "Groups": f"{facts['groups']:,}" if facts["groups"] else "",
        "Scale": f"looks like {facts['scale']}"
        + (", from {:g} to {:g}".format(*facts["range"]) if facts["range"] else ""),
        "Missing values": f"{facts['missing']:,} ({share:.1%})" if share else "none",
        "Empty genes": some(facts["empty_genes"]),
        "Constant genes": some(facts["constant_genes"]) or "none",
        "Near copies": listing(map(" ~ ".join, facts["near_copies"])) or "none",
        "Label columns": "\n".join(f"{name}: {describe(sizes, 5)}" for name, sizes in facts["label_columns"].items()),
        "Notes": "\n".join(facts["notes"]),
        "To go on": facts["problem"],
    }
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for title, text in rows.items():
        if text:
            table.add_row(title, "".join(c if c.isprintable() or c == "\n" else " " for c in text))
    Console(markup=False, emoji=False, highlight=False).print(table)
