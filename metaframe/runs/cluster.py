"""Workers on `dask.distributed`."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

from threadpoolctl import threadpool_limits

from metaframe.errors import MetaframeError, RunError
from metaframe.runs.workers import Workers

try:
    import dask
    import distributed
except ImportError:
    raise MetaframeError("Running on a cluster needs Dask. Install it with: pip install distributed") from None


@contextmanager
def cluster(client: Any, data: Mapping[str, Any], needs: Mapping[str, str]) -> Iterator[Workers]:
    with ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(_connect(client))
        if not client.nthreads():
            logging.getLogger("metaframe").info("Waiting for the first worker to join the cluster")
            client.wait_for_workers(1)
        differences = _version_check(dict(needs))
        faults = [f"  {worker}: {fault}" for worker, found in client.run(differences).items() for fault in found]
        if faults:
            raise MetaframeError("\n".join(["Some workers differ from this machine, so nothing was started:", *faults]))
        # Unlike scattered data, a task's result can be made again, so losing any or all workers loses nothing.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            held = {name: client.submit(partial(_same, value), pure=False) for name, value in data.items()}
        client.replicate(list(held.values()))
        executor = client.get_executor(pure=False)
        stack.callback(executor.shutdown, wait=False)
        yield Workers(executor, held, partial(_call, tuple(needs.items())), local=False)


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MetaframeError(f"Cannot reach a Dask scheduler at {address}: {error}") from None


def _version_check(needs: dict[str, str]) -> Callable[[], list[str]]:
    # A nested function travels by value, so it runs even on a worker that lacks this package.
    def differences() -> list[str]:
        from importlib.metadata import distributions

        found = {name: next((each.version for each in distributions(name=name)), None) for name in needs}
        return [
            f"has {name} {found[name]}, not {version}" if found[name] else f"lacks {name} {version}"
            for name, version in needs.items()
            if found[name] != version
        ]

    return differences


def _same(value: Any) -> Any:
    return value


@cache
def _get_ready(needs: tuple[tuple[str, str], ...]) -> None:
    """Once on each worker, including those that join late."""
    if faults := _version_check(dict(needs))():
        raise RunError(f"The worker {distributed.get_worker().address} {', and '.join(faults)}.")
    threadpool_limits(1)


def _call(needs: tuple[tuple[str, str], ...], function: Callable[..., Any], *arguments: Any) -> Any:
    _get_ready(needs)
    return function(*arguments)
