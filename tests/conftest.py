import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", max_examples=25, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=1000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def shared():
    """The folder of real studies and reference outputs, which the repository may not redistribute."""
    folder = Path(os.environ.get("METAFRAME_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"needs the real data in {folder}; set METAFRAME_SHARED")
    return folder.resolve()


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `metaframe ...` in an empty folder, checks its exit status, and gives what it printed."""
    from metaframe.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        ended, printed = main([str(word) for word in words]), capsys.readouterr()
        assert ended == status, printed.err
        return printed

    return run
