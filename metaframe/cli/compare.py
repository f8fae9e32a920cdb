"""metaframe compare"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaframe.cli.data_options import add_data_options, read_options
from metaframe.cli.run_options import add_run_options, request, resume_hint, running, size

if TYPE_CHECKING:
    from metaframe.comparison.compare import Contest
    from metaframe.comparison.result import Comparison
    from metaframe.runs.folder import RunFolder

TASK_FAILED = 1
MOST_FAILURES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", metavar="DATA", help="expression tables, GEO accessions, or 'demo'")
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new run folder (default: one in metaframe-runs)")
    add_data_options(parser)

    add = parser.add_argument_group("the contest").add_argument
    add("--recipes", action="extend", nargs="+", required=True, metavar="NAME|FILE", help="random and f-test join them")
    add("--genes", type=size, metavar="K", help="every panel's size, or a range such as 3-10 (default: each recipe's)")
    add("--set", action="append", default=[], metavar="[A,B:]KEY=VALUE", help="change all recipes, or only A and B")
    add("--budget", type=int, default=5000, metavar="N", help="subsets proposed for one panel (default: 5000)")
    add("--seeds", type=int, default=5, metavar="N", help="runs of each recipe on each data set (default: 5)")
    add("--seed", type=int, default=0, metavar="N", help="the first of those seeds (default: 0)")
    add("--folds", type=int, default=5, metavar="N", help="outer folds, dealt anew for each seed (default: 5)")
    add("--counts", choices=["auto", "yes", "no"], default="auto", help="normalise and log as raw RNA-seq counts")
    add("--split-copies", action="store_true", help="let near copies of a sample fall in different folds")
    add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    from metaframe.runs.folder import new_run

    contest, inputs = _contest(args)
    with new_run(args.out, "compare") as folder:
        return _carry_out(args, contest, inputs, folder)


def resume(args: argparse.Namespace, folder: "RunFolder") -> int:
    return _carry_out(args, *_contest(args), folder)


def _contest(args: argparse.Namespace) -> tuple["Contest", dict[str, Any]]:
    """The contest, and what must stay the same for it to be resumed."""
    from metaframe.comparison.compare import Contest, make_studies, read_all
    from metaframe.comparison.entrants import load_entrants
    from metaframe.recipes import as_table
    from metaframe.recipes.settings import parse_setting
    from metaframe.runs.folder import fingerprint

    recipes = load_entrants(args.recipes, dict(map(parse_setting, args.set)))
    data = read_all(args.data, **read_options(args))
    studies = make_studies(data, counts=args.counts, join_copies=not args.split_copies)
    seeds = range(args.seed, args.seed + args.seeds)
    return Contest.between(recipes, studies, args.genes, args.budget, seeds, args.folds), {
        "data": {name: fingerprint(dataset) for name, dataset in data.items()},
        "recipes": {name: as_table(recipe) for name, recipe in recipes.items()},
    }


def _carry_out(args: argparse.Namespace, contest: "Contest", inputs: dict[str, Any], folder: "RunFolder") -> int:
    from metaframe.comparison.export import export
    from metaframe.results.files import as_json

    folder.begin(request(args, folder), inputs)
    with running(args, folder, "Comparing") as runner:
        result = contest.run(runner)
        export(result, folder.path)
    if args.json:
        print(as_json(result.as_dict() | {"run_dir": str(folder.path)}), end="")
    else:
        _print_summary(result, folder.path)
    for task in result.failures[:MOST_FAILURES]:
        place = f"{task.recipe} on {task.data}, seed {task.seed}, fold {task.fold}"
        print(f"Failed: {place}: {task.error}", file=sys.stderr)
    if result.finished:
        folder.finish()
    else:
        print(resume_hint(folder.path), file=sys.stderr)
    return TASK_FAILED if result.failures else 0


def _print_summary(result: "Comparison", folder: Path) -> None:
    from metaframe.cli.summary import say, table
    from metaframe.comparison.tables import all_tables

    for number, sentence in enumerate(result.verdict):
        say(sentence, None if number else "bold")
    tables = all_tables(result)
    for each in (tables[name] for name in ("held_out", "ranks") if name in tables):
        say(f"\n{each.title}", "bold")
        table(each.header, each.rows)
    say()
    for note in result.notes:
        say(f"Note: {note}")
    say(f"Saved in {folder}; open report.html there.")
