"""The exceptions that are for users to read, and help with wording them."""

from collections.abc import Iterable
from difflib import get_close_matches


class MetaframeError(ValueError):
    """Bad input. The message names the cause and the mend; the command prints it without a traceback."""


class RunError(MetaframeError):
    """A fault of the machine, such as a full disk, which stops a whole run rather than one of its tasks."""


def suggest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists some."""
    names = list(choices)
    by_lower_case = {name.lower(): name for name in names}
    if near := get_close_matches(str(word).lower(), by_lower_case, n=1):
        return f"Did you mean {by_lower_case[near[0]]!r}?"
    return f"Choose from: {listing(names, most=30)}." if names else "There is none to choose from."


def listing(items: Iterable[object], most: int = 8) -> str:
    """The items with commas between them, cut short after `most`."""
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if len(words) > most else "")
