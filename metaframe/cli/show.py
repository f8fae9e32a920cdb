"""metaframe show"""

import argparse
from pathlib import Path

from metaframe.errors import MetaframeError, suggest
from metaframe.recipes import as_toml, load_recipe
from metaframe.recipes.reference import as_text
from metaframe.recipes.settings import parse_setting
from metaframe.registry import registry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a recipe, a recipe file, or a component, such as move:bat")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change the recipe first")


def run(args: argparse.Namespace) -> int:
    known = registry()
    classes = [cls for by_name in known.components.values() for cls in by_name.values()]
    matches = [cls for cls in classes if args.name in (cls.name, f"{cls.kind}:{cls.name}")]
    if args.name in known.recipes or Path(args.name).is_file():
        print(as_toml(load_recipe(args.name, dict(map(parse_setting, args.set)))), end="")
        for cls in matches:
            print(f"\n# For the {cls.kind} of this name: metaframe show {cls.kind}:{cls.name}")
    elif matches:
        print("\n\n".join(map(as_text, matches)))
    else:
        names = [*known.recipes, *(cls.name for cls in classes if cls.kind != "reader")]
        raise MetaframeError(f"There is no recipe, file or component {args.name!r}. {suggest(args.name, names)}")
    return 0
