"""`metaframe plugin`. That a new package installs and passes its tests is part of test_tutorials.py."""

import sys
from pathlib import Path

import pytest

from metaframe.components import Move, component, param
from metaframe.registry import register


def test_new_never_overwrites(command):
    command("plugin", "new", "my-moves")
    (move := Path("my-moves/my_moves/move.py")).write_text("mine")
    assert "exists already" in command("plugin", "new", "my-moves", status=2).err
    assert move.read_text() == "mine"


@pytest.mark.parametrize("name", ["My Moves", "../up", "2fast", "class", "a--b", "numpy", "metaframe", "bat", "gbc"])
def test_new_refuses_a_name_that_could_not_work(command, name):
    assert repr(name) in command("plugin", "new", name, status=2).err
    assert not list(Path().iterdir())


def test_test_reports_the_first_broken_law_and_where_an_error_arose(command, own_registry):
    @register
    @component("divide")
    class Divide(Move):
        """Fails at one end of its range."""

        traits = frozenset({"binary"})
        by: int = param(2, "The divisor.", least=0)

        def propose(self, genomes, step):
            return genomes * (1 / self.by)

    printed = command("plugin", "test", "divide", "pick:all", "--examples", 20, status=1).out
    assert "FAIL  move divide on mask" in printed
    assert "It raised ZeroDivisionError" in printed
    assert "Divide(by=0)" in printed
    assert f"Raised at {__file__}:" in printed
    assert "ok    pick all on index" in printed
    assert printed.endswith("1 failed.\n")


def test_test_fails_a_plugin_that_does_not_load(command, install):
    install("my_moves", "import absent_library")
    assert "absent_library" in command("plugin", "test", "my-moves", status=1).out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["batt"], "Did you mean 'bat'"),
        (["bat", "--examples", "0"], "at least 1"),
        (["reader:gct", "--file", "absent.gct"], "no file absent.gct"),
    ],
)
def test_test_explains_a_mistake(command, words, message):
    assert message in command("plugin", "test", *words, status=2).err


def test_without_hypothesis_the_message_says_how_to_install_it(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    monkeypatch.delitem(sys.modules, "metaframe.testing", raising=False)
    assert "pip install hypothesis" in command("plugin", "test", "bat", status=2).err
