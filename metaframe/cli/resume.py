"""metaframe resume"""

import argparse
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from metaframe.cli.run_options import add_run_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run_dir", type=Path, metavar="RUN_DIR", help="the folder of a select or compare run")
    add_run_options(parser)


def run(args: argparse.Namespace) -> int:
    from metaframe.errors import MetaframeError
    from metaframe.runs.folder import WORK, open_run, read_manifest

    path = args.run_dir.resolve()
    request = read_manifest(path)["request"]
    asked, directory = request["arguments"], path / request["directory"]
    if asked["command"] not in ("select", "compare"):
        raise MetaframeError(f"{path} is not the folder of a select or compare run.")
    # The request's file names are relative to where it was made.
    with open_run(path) as folder, chdir(directory if directory.is_dir() else "."):
        if (path / "result.json").exists() and not (path / WORK).exists():
            print((path / "result.json").read_text() if args.json else f"The run in {path} is already finished.")
            return 0
        command = import_module(f"metaframe.cli.{asked['command']}")
        status: int = command.resume(argparse.Namespace(**vars(args) | asked), folder)
        return status
