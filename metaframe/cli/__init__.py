"""The `metaframe` command. Each subcommand is a module with `configure` and `run`, which imports heavy code late."""

import argparse
import gc
import os
import sys
import threading
from collections.abc import Sequence
from importlib import import_module

from metaframe.errors import MetaframeError

MISTAKE, INTERRUPTED = 2, 130
COMMANDS = {
    "select": "choose a gene panel, and measure how it does on held-out samples",
    "inspect": "show how a data file is understood",
    "predict": "classify new samples with a run's panel",
    "compare": "run several recipes on the same folds and budget",
    "resume": "continue a run that was stopped",
    "list": "list the recipes, components and plugins",
    "show": "print a recipe to copy, or a component's parameters",
    "check": "report every mistake in a recipe",
    "schema": "print the JSON Schema of recipes, for editors",
    "plugin": "start a plugin package, or test one",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = [*(sys.argv[1:] if argv is None else argv)]  # once imported, the subcommand `list` hides the built-in
    parser = argparse.ArgumentParser(
        prog="metaframe",
        description="Find a small gene panel, and learn how well it holds on new samples.",
        epilog="To begin: metaframe select demo",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        if words[:1] == [name]:
            import_module(f"metaframe.cli.{name}").configure(subparser)
    args = parser.parse_args(words)
    if not args.command:
        print(_version() if args.version else parser.format_help())
        return 0
    try:
        status: int = import_module(f"metaframe.cli.{args.command}").run(args)
    except MetaframeError as error:
        print(f"metaframe: {error}", file=sys.stderr)
        return MISTAKE
    except KeyboardInterrupt:
        print("metaframe: interrupted.", file=sys.stderr)
        return INTERRUPTED
    return status


def script() -> None:
    """The installed command."""
    gc.set_threshold(200_000)  # importing the libraries makes a million objects that are no garbage
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os._exit(0)
    if status and threading.active_count() > 1:
        os._exit(status)  # all is saved; a worker that is compiling, or deep in a batch, must not hold up the exit
    gc.freeze()  # spares the last collection
    sys.exit(status)


def _version() -> str:
    from importlib.metadata import version

    return f"metaframe {version('metaframe-select')}"
