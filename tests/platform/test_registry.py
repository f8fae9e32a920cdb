"""Other people's packages and notebook classes."""

import json
import sys

import pytest

from metaframe import GeneSelector, MetaframeError, read, register, simulate, validate
from metaframe.components import Move, component
from metaframe.registry import registry

DATA = simulate(samples=30, genes=40)
SOUND = '''
    @component("{}")
    class Stay(Move):
        """Goes nowhere."""

        def propose(self, genomes, step):
            return genomes

    @hookimpl
    def metaframe_components():
        return [Stay]
'''


def using(move):
    return {"genes": 2, "stage": [{"use": "search", "stop": {"generations": 2}, "phase": [{"moves": [move]}]}]}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import absent_library", "failed to load: ModuleNotFoundError: No module named 'absent_library'"),
        ("def (", "failed to load: SyntaxError"),
        ("raise SystemExit('old Python')", "failed to load: SystemExit: old Python"),
        ("@hookimpl\ndef metaframe_components(): return 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef metaframe_components(kind): return []", "failed to load: PluginValidationError"),
        (
            "@hookimpl\ndef metaframe_componets(): return []",
            "no hook 'metaframe_componets'. Did you mean 'metaframe_co",
        ),
        ("def metaframe_components(): return []", "lacks @hookimpl"),
        ("@hookimpl\ndef metaframe_components(): return [int]", "is not a contract's subclass"),
        (SOUND.format("odd").replace("propose", "propse"), "the move 'odd' must define propose"),
        (SOUND.format("bat"), "its move 'bat' is left out, because metaframe-select has that name"),
        ("@hookimpl\ndef metaframe_recipes(): return ['ga.toml']", "its recipe 'ga' is left out"),
        ("@hookimpl\ndef metaframe_recipes(): return ['absent.toml']", "absent.toml"),
    ],
)
def test_a_faulty_plugin_is_named_and_breaks_nothing_else(install, command, source, message):
    install("faulty", source)
    install("sound", SOUND.format("stay"))
    listed = command("list").out
    assert listed.count("Plugin fault:") == 1
    assert message in listed.partition("Plugin fault: faulty:")[2]
    assert "Goes nowhere. [sound]" in listed
    assert registry().find("move", "bat").__module__ == "metaframe_bat.bat"
    assert len(GeneSelector(using("stay")).fit(DATA.X, DATA.y).genes_) == 2


def test_a_missing_name_points_to_the_faults(install):
    install("faulty", "import absent_library")
    with pytest.raises(MetaframeError, match="Some plugins have faults: see `metaframe list`"):
        GeneSelector(using("stay")).fit(DATA.X, DATA.y)


def test_results_record_each_plugins_version(install, command):
    install("sound", SOUND.format("stay"))
    result = json.loads(command("select", "demo", "--recipe", "f-test", "--no-validate", "--json").out)
    assert result["versions"]["sound"] == "1.2"
    assert "metaframe-select" in result["versions"]


def test_listeners_hear_every_task_even_when_one_fails(install):
    install("deaf", "@hookimpl\ndef metaframe_progress(event): raise OSError('no speaker')")
    install("ear", "heard = []\n@hookimpl\ndef metaframe_progress(event): heard.append(event)")
    assert validate(DATA, recipe="f-test", folds=3, repeats=1).finished
    assert [(event.done, event.total) for event in sys.modules["ear"].heard] == [(n, 4) for n in (1, 2, 3, 4)]
    assert registry().problems == ["deaf: its progress listener failed: OSError('no speaker')"]


def test_a_package_adds_a_file_format(install, command, tmp_path):
    install(
        "jsonic",
        '''
        import json
        import numpy as np

        @component("jsonic")
        class Jsonic(Reader):
            """Genes by name in JSON."""

            signature = rb'{"class"'

            def read(self, path, request):
                genes = json.loads(path.read_text())
                traits = {"class": genes.pop("class")}
                return Table(values=np.array(list(genes.values())).T, genes=list(genes), traits=traits, target="class")

        @hookimpl
        def metaframe_components():
            return [Jsonic]
        ''',
    )
    (path := tmp_path / "study.json").write_text(json.dumps({"class": list(DATA.y), **DATA.X.to_dict("list")}))
    data = read(path)
    assert data.X.to_dict("list") == DATA.X.to_dict("list")
    assert list(data.y) == list(DATA.y)
    assert "give it a sample with --file" in command("plugin", "test", "jsonic", "--examples", 2).out
    assert "cut-short" in command("plugin", "test", "jsonic", "--examples", 2, "--file", path).out


def test_a_notebook_class_needs_no_package_and_its_cell_can_run_again(own_registry):
    ran = set()
    for cell in ("first", "second"):

        @register
        @component("sketch")
        class Sketch(Move):
            def propose(self, genomes, step, cell=cell):
                ran.add(cell)
                return genomes

        ran.clear()
        assert validate(DATA, recipe=using("sketch"), folds=2, repeats=1, n_jobs=2).finished
        assert ran == {cell}


@pytest.mark.parametrize(
    ("name", "members", "message"),
    [("bat", {"propose": print}, "already has a move named 'bat'"), ("sketch", {}, "must define propose")],
)
def test_a_notebook_class_that_cannot_work_is_refused(own_registry, name, members, message):
    with pytest.raises(MetaframeError, match=message):
        register(component(name)(type("Sketch", (Move,), members)))
