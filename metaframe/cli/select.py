"""metaframe select"""

import argparse
import sys
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metaframe.cli import INTERRUPTED
from metaframe.cli.data_options import add_data_options, read_options
from metaframe.cli.run_options import add_run_options, request, resume_hint, running, size

if TYPE_CHECKING:
    from metaframe.data.dataset import Dataset
    from metaframe.recipes import Recipe
    from metaframe.runs.folder import RunFolder
    from metaframe.validation.validate import Validation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="an expression table, a GEO accession, or 'demo'")
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new run folder (default: one in metaframe-runs)")
    add_data_options(parser)

    add = parser.add_argument_group("the panel").add_argument
    add("--recipe", metavar="NAME|FILE", help="see `metaframe list` (default: default)")
    add("--genes", type=size, metavar="K", help="the panel's size, or a range such as 3-10 (default: the recipe's)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change the recipe: search.population=100")
    add("--keep", action="extend", nargs="+", metavar="GENE", help="genes that the panel must hold")
    add("--start", action="extend", nargs="+", metavar="GENE", help="a subset for the search's first generation")
    add("--counts", choices=["auto", "yes", "no"], default="auto", help="normalise and log as raw RNA-seq counts")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same result (default: 0)")

    add = parser.add_argument_group("the evidence").add_argument
    add("--folds", type=int, default=5, metavar="N", help="outer folds (default: 5)")
    add("--repeats", type=int, default=2, metavar="N", help="times to deal the folds anew (default: 2)")
    add("--no-validate", action="store_true", help="choose the panel only, and learn nothing of its accuracy")
    add("--split-copies", action="store_true", help="let near copies of a sample fall in different folds")
    add("--permutations", type=int, default=0, metavar="N", help="shuffle the labels N times, for a p-value")
    add("--test", metavar="FILE", help="an independent cohort to test the panel on")
    add("--test-labels", metavar="FILE", help="its labels, where they are neither in it nor in --labels")
    add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    recipe = _requested_recipe(args)  # before the slow imports, so that its mistakes show at once

    from metaframe.runs.folder import new_run

    validation = _validation(args, recipe)
    with new_run(args.out, f"{Path(args.data).name.split('.')[0]}-{recipe.name}") as folder:
        return _carry_out(args, validation, folder, [recipe])


def resume(args: argparse.Namespace, folder: "RunFolder") -> int:
    from metaframe.recipes import load_recipe

    copy = folder.path / "recipe.toml"
    recipes = [load_recipe(copy)] if copy.exists() else []
    if not recipes or Path(args.recipe or "").is_file():
        recipes.append(_requested_recipe(args))
    return _carry_out(args, _validation(args, recipes[0]), folder, recipes)


def _requested_recipe(args: argparse.Namespace) -> "Recipe":
    from metaframe.recipes import load_recipe
    from metaframe.recipes.settings import parse_setting

    return load_recipe(args.recipe, dict(map(parse_setting, args.set)))


def _validation(args: argparse.Namespace, recipe: "Recipe") -> "Validation":
    from metaframe.data.reading import read
    from metaframe.errors import MetaframeError
    from metaframe.selection.plan import make_plan
    from metaframe.validation.study import make_study
    from metaframe.validation.validate import Validation

    options = read_options(args)
    data = read(args.data, **options)
    try:
        study = make_study(data, counts=args.counts, join_copies=not args.split_copies)
        plan = make_plan(recipe, study.genes, args.genes, args.keep, args.start, args.seed)
    except MetaframeError as error:
        raise MetaframeError(f"{args.data}: {error}") from None
    return Validation(
        data,
        study,
        plan,
        folds=args.folds,
        repeats=0 if args.no_validate else args.repeats,
        permutations=args.permutations,
        test=_cohort(args, options, data) if args.test or args.test_labels else None,
    )


def _cohort(args: argparse.Namespace, options: dict[str, Any], training: "Dataset") -> "Dataset":
    """Its labels are in --test-labels; or else in --labels, under ids of its own; or else in the file."""
    from metaframe.data.reading import Options, Study
    from metaframe.data.sheets import BY_POSITION
    from metaframe.errors import MetaframeError

    if not args.test:
        raise MetaframeError("--test-labels needs --test FILE.")
    sheets = [args.test_labels] if args.test_labels else dict.fromkeys([args.labels, None])
    for sheet, grouping in product(sheets, ({}, {"groups": None, "group_pattern": None})):  # It may lack the groups.
        try:
            cohort = Study.open(args.test, Options(**options | grouping | {"labels": sheet})).labelled(strict=False)
        except MetaframeError as error:
            failure = error
        else:
            borrowed = BY_POSITION in cohort.notes or cohort.X.index.isin(training.X.index).any()
            if args.test_labels or not sheet or not borrowed:
                return cohort
    raise MetaframeError(f"--test: {failure} The cohort's label file goes after --test-labels.")


def _carry_out(args: argparse.Namespace, validation: "Validation", folder: "RunFolder", recipes: list["Recipe"]) -> int:
    from metaframe.cli.summary import print_summary
    from metaframe.recipes import as_table, as_toml
    from metaframe.results.export import export
    from metaframe.results.files import as_json, write_atomically
    from metaframe.runs.folder import fingerprint

    cohort = None if validation.test is None else fingerprint(validation.test)
    inputs = {"data": fingerprint(validation.data), "test cohort": cohort}
    for recipe in recipes:
        folder.begin(request(args, folder), inputs | {"recipe": as_table(recipe)})
    write_atomically(folder.path / "recipe.toml", as_toml(recipes[0]))

    with running(args, folder, "Selecting") as runner:
        if (result := validation.run(runner)) is None:
            raise KeyboardInterrupt
        export(result, folder.path, report=not runner.control.interrupted)
    if result.finished and not runner.control.interrupted:
        folder.finish()
    else:
        print(resume_hint(folder.path), file=sys.stderr)
    if args.json:
        print(as_json(result.as_dict() | {"run_dir": str(folder.path)}), end="")
    else:
        print_summary(result, folder.path)
    return INTERRUPTED if runner.control.interrupted else 0
