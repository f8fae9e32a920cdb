"""A running stage's line to the outside: when to stop, and where to keep its state."""

import math
import time
from collections.abc import Callable, Mapping
from numbers import Real

from metaframe.arrays import Array
from metaframe.errors import MetaframeError

State = Mapping[str, Array]


class Control:
    """Stops at a deadline or on request, and keeps nothing. A run folder's control also keeps checkpoints."""

    def __init__(self, time_limit: float | None = None, threads: int = 1) -> None:
        if not isinstance(time_limit, Real | None):
            raise MetaframeError(f"time_limit must be a number of seconds, not {time_limit!r}.")
        self.threads = threads
        """How many threads may share a slow batch."""
        self.deadline = math.inf if time_limit is None else time.time() + time_limit
        self.interrupted = False

    def interrupt(self) -> None:
        """Ctrl-C was pressed: every search ends with its best so far."""
        self.deadline, self.interrupted = -math.inf, True

    def should_stop(self) -> bool:
        return time.time() >= self.deadline

    def restore(self, key: tuple[int, ...]) -> State | None:
        """The state last kept for the search that `key` names."""
        return None

    def checkpoint(self, key: tuple[int, ...], state: Callable[[], State], *, last: bool = False) -> None:
        """An offer of the search's state, made between generations; `last` when it is about to end."""
