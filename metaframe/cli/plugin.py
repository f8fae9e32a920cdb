"""metaframe plugin"""

import argparse
import shlex
import traceback
from itertools import groupby
from pathlib import Path

from metaframe.errors import MetaframeError

BROKEN = 1


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    new = actions.add_parser("new", help="write an installable package with a move, a recipe and tests")
    new.add_argument("name", metavar="NAME", help="of the package, its folder, its move and its recipe")
    test = actions.add_parser("test", help="try the laws of their kinds on components and recipes")
    test.add_argument("names", nargs="+", metavar="NAME", help="an installed package, a recipe, or such as move:bat")
    test.add_argument("--examples", type=int, default=100, metavar="N", help="random cases for each law (default: 100)")
    test.add_argument("--file", action="append", default=[], metavar="FILE", help="a sample file for the readers")


def run(args: argparse.Namespace) -> int:
    return _new(args.name) if args.action == "new" else _test(args.names, args.examples, args.file)


def _new(name: str) -> int:
    from metaframe.scaffold import new_plugin

    for path in new_plugin(name, Path()):
        print(path)
    print(f"\nNext:\n  pip install -e {shlex.quote(f'./{name}[test]')}\n  pytest {name}")
    print(f"  metaframe select demo --recipe {name}")
    return 0


def _test(names: list[str], examples: int, files: list[str]) -> int:
    if examples < 1:
        raise MetaframeError(f"--examples must be at least 1, not {examples}.")
    try:
        from metaframe.testing import BrokenLaw, checks
    except ModuleNotFoundError as error:
        raise MetaframeError(str(error)) from None

    failed = 0
    for subject, group in groupby(checks(*names, files=files), key=lambda check: check.subject):
        laws = list(group)
        try:
            for check in laws:
                check.run(examples)
        except BrokenLaw as error:  # one fault often breaks several laws, so only the first is told
            failed += 1
            print(f"FAIL  {subject}\n{error}", flush=True)
            for frame in traceback.extract_tb(error.__cause__.__traceback__)[-1:] if error.__cause__ else ():
                print(f"  Raised at {frame.filename}:{frame.lineno}")
        else:
            unread = "; give it a sample with --file" if subject.startswith("reader") and len(laws) == 1 else ""
            print(f"ok    {subject} ({', '.join(check.law for check in laws)}{unread})", flush=True)
    print(f"{failed} failed." if failed else "Every law holds.")
    return BROKEN if failed else 0
