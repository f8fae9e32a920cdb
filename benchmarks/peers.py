"""An environment of its own for each peer, made once under the user's cache folder and then reused."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")} | {
    "POLARS_MAX_THREADS": "1"
}


class PeerUnavailable(RuntimeError):
    """A peer could not be installed or run. The message has the command and the end of its output."""


def conda_environment(name: str, packages: list[str]) -> Path:
    """A prefix with these conda-forge packages; its programs are in `bin`. Needs micromamba."""
    folder = _folder(name, packages)
    return _made(
        folder, ["micromamba", "create", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", *packages]
    )


def pip_environment(name: str, requirements: list[str]) -> Path:
    """A virtual environment of this Python with these requirements; its interpreter is `bin/python`."""
    folder = _folder(name, [sys.version, *requirements])
    install = [folder / "bin" / "python", "-m", "pip", "install", *requirements]
    return _made(folder, [sys.executable, "-m", "venv", "--clear", folder], install)


def run(*command: object) -> str:
    """What a command prints, run on one thread."""
    words = [str(word) for word in command]
    try:
        return subprocess.run(words, env=os.environ | ONE_THREAD, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        raise PeerUnavailable(f"{words[0]} is not installed") from None
    except subprocess.CalledProcessError as error:
        raise PeerUnavailable(f"`{' '.join(words)[:200]}` failed:\n{(error.stdout + error.stderr)[-800:]}") from None


def _folder(name: str, contents: list[str]) -> Path:
    digest = hashlib.sha256("\n".join(contents).encode()).hexdigest()[:8]
    return user_cache_path("metaframe") / "peers" / f"{name}-{digest}"


def _made(folder: Path, *commands: list[object]) -> Path:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (ready := folder / "ready").exists():
            print(f"Installing a peer in {folder}", file=sys.stderr)
            for command in commands:
                run(*command)
            ready.touch()
    return folder
