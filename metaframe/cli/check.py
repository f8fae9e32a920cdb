"""metaframe check"""

import argparse

from metaframe.recipes import load_recipe
from metaframe.recipes.settings import parse_setting


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", help="a recipe's name or file")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change the recipe first")


def run(args: argparse.Namespace) -> int:
    recipe = load_recipe(args.recipe, dict(map(parse_setting, args.set)))
    print(f"{args.recipe} is valid: {' > '.join(stage.name for stage in recipe.stage)}")
    return 0
