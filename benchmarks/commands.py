"""How long the commands take from start to end: python benchmarks/commands.py"""

import os
import subprocess
import sys
import tempfile
import time

from common import print_table


def tables() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"NUMBA_CACHE_DIR": folder}

        def seconds(*words: str, runs: int = 7) -> float:
            times = []
            for _ in range(runs):
                began = time.perf_counter()
                subprocess.run([sys.executable, *words], cwd=folder, env=environment, check=True, capture_output=True)
                times.append(time.perf_counter() - began)
            return min(times)

        numpy = seconds("-c", "import numpy")
        times = {f"`{line}`": seconds("-m", "metaframe", *line.split()) for line in ("--help", "list", "check gbc")}
        for name, line in (
            ("`select demo`", "select demo"),
            ("`select demo --recipe gbc`", "select demo --recipe gbc"),
        ):
            times[f"{name}, compiling"] = seconds("-m", "metaframe", *line.split(), runs=1)
            times[f"{name}, later"] = seconds("-m", "metaframe", *line.split(), runs=3)
    rows = ([name, f"{spent:.2f}", f"{spent / numpy:.1f}×" if spent < 1 else ""] for name, spent in times.items())
    print_table(["Command", "Seconds", "Over importing NumPy"], rows)


if __name__ == "__main__":
    tables()
