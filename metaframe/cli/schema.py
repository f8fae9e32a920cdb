"""metaframe schema"""

import argparse
import json

from metaframe.recipes.reference import reference_page
from metaframe.recipes.schema import recipe_schema


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--markdown", action="store_true", help="print the same declarations as a reference page")


def run(args: argparse.Namespace) -> int:
    print(reference_page() if args.markdown else json.dumps(recipe_schema(), indent=1))
    return 0
