"""Writing files whole or not at all, and reading versioned JSON."""

import csv
import io
import json
import os
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from metaframe.errors import MetaframeError, RunError

PARTIAL = ".partial"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_atomically(path: Path, content: str | bytes, *, durable: bool = True) -> None:
    """A file that is not `durable` is quicker to write, and survives anything but a power cut."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}{PARTIAL}")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise RunError(f"Cannot write {path}: {error.strerror}. Nothing that was saved before is harmed.") from None
    finally:
        draft.unlink(missing_ok=True)


def as_json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=1, allow_nan=False) + "\n"


def read_json(path: Path, newest_format: int) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = content["format"] > newest_format
    except OSError as error:
        raise MetaframeError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise MetaframeError(f"{path} is damaged, or was not written by metaframe.") from None
    if is_newer:
        raise MetaframeError(f"{path} has format {content['format']}; upgrade metaframe to open it.")
    return content


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table for spreadsheets: text that one would take for a formula gets an apostrophe in front."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in (header, *rows))
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str) or re.fullmatch(r"-\d+(\.\d+)?", cell):  # a class such as -1 is no formula
        return cell
    return f"'{cell}" if cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
