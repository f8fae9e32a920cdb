"""metaframe list"""

import argparse

from metaframe.components.declare import summary
from metaframe.errors import MetaframeError
from metaframe.recipes import load_recipe
from metaframe.registry import DISTRIBUTION, registry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", help="only this kind, such as recipe or move")


def run(args: argparse.Namespace) -> int:
    known, faults = registry(), list(registry().problems)
    sections = {"recipe": {name: _description(name, faults) for name in known.recipes}}
    for kind, classes in sorted(known.components.items()):
        sections[kind] = {name: summary(cls) for name, cls in classes.items()}
    sections["plugin"] = known.versions
    shown = [kind for kind in sections if not args.kind or args.kind.lower().startswith(kind)]
    if not shown:
        raise MetaframeError(f"There is no kind {args.kind!r}. Choose from: {', '.join(sections)}.")
    for kind in shown:
        print(kind)
        for name, text in sorted(sections[kind].items()):
            provider = known.providers.get((kind, name), DISTRIBUTION)
            print(f"  {name:<20} {text}" + (f" [{provider}]" if provider != DISTRIBUTION else ""))
        print()
    for fault in faults:
        print(f"Plugin fault: {fault}")
    return 0


def _description(name: str, faults: list[str]) -> str:
    try:
        return load_recipe(name).description
    except MetaframeError as error:
        faults.append(f"{registry().providers['recipe', name]}: {error}")
        return "(has mistakes; see below)"
