"""What `select`, `compare` and `resume` share: how work is run, shown, recorded and stopped."""

import argparse
import logging
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metaframe.runs.folder import RunFolder
    from metaframe.runs.tasks import Runner

NOT_RECORDED = ("jobs", "scheduler", "time_limit", "json", "out", "version")


def add_run_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running (none of these changes a finished result)")
    group.add_argument("--jobs", type=int, default=-1, metavar="N", help="threads to use (default: all cores)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="spread the work over this Dask scheduler's workers")
    group.add_argument("--time-limit", type=duration, metavar="TIME", help="stop after 90, 90s, 15m or 2h; resumable")
    group.add_argument("--json", action="store_true", help="print the result as one JSON object")


def duration(text: str) -> float:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) *([smh]?)", text.strip().lower())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 90, 90s, 15m or 2h")
    return float(match[1]) * {"m": 60, "h": 3600}.get(match[2], 1)


def size(text: str) -> int | tuple[int, int | None]:
    """The value of --genes."""
    if not (match := re.fullmatch(r"(\d+)(?: *(-|–|,|:|\.\.) *(\d*))?", text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 10, or a range such as 3-10")
    if match[3] and int(match[3]) < int(match[1]):
        raise argparse.ArgumentTypeError(f"{text!r} must give the least size first")
    return (int(match[1]), int(match[3]) if match[3] else None) if match[2] else int(match[1])


def request(args: argparse.Namespace, folder: "RunFolder") -> dict[str, Any]:
    """What `resume` needs to ask the same again."""
    arguments = {key: value for key, value in vars(args).items() if key not in NOT_RECORDED}
    here, there = Path.cwd(), folder.path.resolve()
    # Relative where it can be, so that a project's folder may be moved whole.
    return {
        "directory": os.path.relpath(here, there) if there.is_relative_to(here) else str(here),
        "arguments": arguments,
    }


def resume_hint(folder: Path) -> str:
    return f"To finish the run: metaframe resume {shlex.quote(str(folder))}"


@contextmanager
def running(args: argparse.Namespace, folder: "RunFolder", title: str) -> Iterator["Runner"]:
    """A runner with a progress bar on standard error."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    from metaframe.components import Control
    from metaframe.errors import RunError
    from metaframe.registry import registry
    from metaframe.runs.tasks import Runner

    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (SpinnerColumn(), *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
    logger = logging.getLogger("metaframe")
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        handler, line = logging.StreamHandler(sys.stderr), bar.add_task(title, total=None)
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        try:
            yield Runner(
                n_jobs=args.jobs,
                client=args.scheduler,
                control=Control(args.time_limit),
                store=folder.store,
                on_progress=lambda event: bar.update(line, completed=event.done, total=event.total),
            )
        except KeyboardInterrupt:
            console.print(resume_hint(folder.path))
            raise
        except RunError as error:
            raise RunError(f"{error} {resume_hint(folder.path)}") from None
        finally:
            logger.removeHandler(handler)
            for problem in registry().problems:
                console.print(f"Plugin fault: {problem}")
