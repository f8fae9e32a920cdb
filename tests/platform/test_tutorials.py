"""The tutorials, word for word: each `sh` block runs, and the `text` block after it is what it must print."""

import re
import site
import subprocess
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from metaframe.recipes import load_recipe

DOCS = Path(__file__).parents[2] / "docs"
# Nothing is fetched: the new environment sees this one's packages, build backend included.
COMMANDS = """
set -e
. {environment}/bin/activate
metaframe() {{ python -m metaframe "$@"; }}
pytest() {{ python -m pytest "$@"; }}
pip() {{ python -m pip "$@" --no-index --no-build-isolation; }}
"""


def blocks(page):
    return re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.M)


@pytest.fixture
def shell(tmp_path):
    """Runs commands in a throwaway environment, so that what they install reaches no other test."""
    venv.create(environment := tmp_path / "environment", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": environment}))
    (packages / "parent.pth").write_text(
        "".join(f"import site; site.addsitedir({p!r})\n" for p in site.getsitepackages())
    )

    def run(script):
        command = ["bash", "-c", COMMANDS.format(environment=environment) + script]
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    return run


@pytest.mark.parametrize("page", ["compose-a-hybrid.md", "write-a-plugin.md"])
def test_a_tutorial_works_word_for_word(page, shell, tmp_path, monkeypatch):
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    steps = blocks(page)
    for (language, file, text), after in zip(steps, [*steps[1:], ("", "", "")], strict=True):
        if language == "diff":
            old, new = (line[1:] for line in text.splitlines())
            Path(file).write_text(Path(file).read_text().replace(old, new))
        elif file:
            Path(file).write_text(text)
        elif language == "sh":
            ended, promised = shell(text), after[2] if after[0] == "text" else ""
            assert promised in ended.stdout
            assert bool(ended.returncode) == promised.startswith(("metaframe:", "FAIL")), ended.stdout
    assert list(folder.glob("metaframe-runs/*compare*/*.html"))


def test_the_recipes_and_paths_in_the_manual_are_valid():
    for text in (text for language, _, text in blocks("recipes.md") if language == "toml"):
        assert [phase.name for phase in load_recipe(tomllib.loads(text)).stage[-1].phase] == ["breed", "jump"]
    table = (DOCS / "recipes.md").read_text("utf-8").partition("| Path in `gbc` |")[2].partition("\n\n")[0]
    paths = re.findall(r"^\| `(\S+)` \|", table, re.M)
    assert paths
    for path in paths:
        assert load_recipe("gbc", {path: 0.25 if path.endswith("share") else 7}) != load_recipe("gbc")
