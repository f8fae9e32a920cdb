import os
import subprocess
import sys

import pytest

KERNEL = "from metaframe.kernels.jit import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
PROGRAM = "import logging; logging.basicConfig(level='INFO'); from toy.outer import outer; print(outer())"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "toy"
    folder.mkdir()
    (folder / "inner.py").write_text(KERNEL.format("", "inner", 1))
    (folder / "outer.py").write_text(KERNEL.format("from toy.inner import inner", "outer", "inner()"))
    return folder


def run(package, cache):
    """What the kernel returns in a new process, and how many compilations are announced."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True, check=True)
    return int(done.stdout), done.stderr.count("Compiling")


def test_a_kernel_compiles_once_and_again_when_a_file_that_it_imports_changes(package, tmp_path):
    assert run(package, tmp_path / "cache") == (1, 1)
    assert run(package, tmp_path / "cache") == (1, 0)
    (package / "inner.py").write_text(KERNEL.format("", "inner", 2))
    assert run(package, tmp_path / "cache") == (2, 1)


def test_kernels_run_with_no_cache_folder_and_write_nothing_beside_the_source(package):
    assert run(package, package / "inner.py" / "under a file") == (1, 1)
    assert sorted(path.name for path in package.iterdir()) == ["inner.py", "outer.py"]
