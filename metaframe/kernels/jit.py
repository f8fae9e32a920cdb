"""The decorators behind every compiled function."""

import hashlib
import logging
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import codegen, compiler, event
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_ROUTINE_OPTIONS = _OPTIONS | {"fastmath": {"reassoc", "contract", "nsz"}, "no_cpython_wrapper": True, "_nrt": False}
_kernels: set[Callable[..., Any]] = set()
_config_lock = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL while it runs."""
    _kernels.add(function)
    compiled = numba.njit(function, **_OPTIONS)
    with _config_lock, suppress(OSError, RuntimeError):  # With nowhere to write, each process compiles for itself.
        _cache_on_disk(compiled, _digest(function.__module__))
    return cast(Function, compiled)


def routine(function: Function) -> Function:
    """An inner loop of kernels. It may reorder sums. It counts no references, so it makes and returns no array."""
    return cast(Function, numba.njit(function, pipeline_class=_RoutineCompiler, **_ROUTINE_OPTIONS))


def inlined(function: Function) -> Function:
    """A routine that is copied into its callers, because passing its arguments would cost more than its work."""
    return cast(Function, numba.njit(function, pipeline_class=_RoutineCompiler, forceinline=True, **_ROUTINE_OPTIONS))


def template(function: Function) -> Function:
    """Code that is pasted into its caller before types are known, so it may take functions and still be cached."""
    return cast(Function, numba.njit(function, inline="always"))


class _RoutineLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """numba optimises and emits a function again in each caller above it. A routine leaves both to its kernel.

    These are private methods of numba, which has no public way to do this. Without them the SVM takes over twice as
    long to compile and runs no faster, so dropping `pipeline_class` is a safe mend if a release breaks them.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # Kept for the callers, with the bodies that the next lines hide.
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()


class _RoutineCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _RoutineLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


def _cache_on_disk(compiled: Any, digest: str) -> None:
    """numba watches only a kernel's own file, so each version of the files that it imports gets its own folder."""
    configured = numba.config.CACHE_DIR
    folder = Path(configured or user_cache_path("metaframe") / "kernels") / digest
    folder.mkdir(parents=True, exist_ok=True)
    if os.access(folder, os.W_OK):
        numba.config.CACHE_DIR = str(folder)
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = configured


@cache
def _digest(module: str) -> str:
    """A hash of a module's source, and of all that it imports by `from` from its own package or from these kernels."""
    imports = re.compile(rf"^from ({re.escape(module.split('.')[0])}\.[\w.]+|metaframe\.kernels\.\w+) import", re.M)
    digest, names = hashlib.sha256(), [module]
    for name in names:
        source = Path(getattr(sys.modules.get(name), "__file__", None) or "").read_text(encoding="utf-8")
        digest.update(source.encode())
        names += [found for found in dict.fromkeys(imports.findall(source)) if found not in names]
    return digest.hexdigest()[:16]


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait. numba sends this event for a real compilation only, and for one thread at a time."""

    depth = 0

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if self.depth == 0 and function in _kernels:
            name = function.__name__.strip("_").replace("_", " ")
            logging.getLogger("metaframe").info("Compiling the kernel '%s' for this machine", name)
        self.depth += 1

    def on_end(self, ended: Any) -> None:
        self.depth -= 1


event.register("numba:compile", _Announcer())
