"""Reading, changing, printing and checking recipes."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
from sklearn.base import clone

from metaframe import GeneSelector, MetaframeError, simulate
from metaframe.recipes import load_recipe
from metaframe.recipes.schema import recipe_schema
from metaframe.registry import registry
from support import RECIPES

FILES = [*registry().recipes.values(), *(Path(__file__).parents[2] / "examples" / "hybrids").glob("*.toml")]


@pytest.fixture(scope="module")
def editor():
    jsonschema.Draft7Validator.check_schema(schema := recipe_schema())
    return jsonschema.Draft7Validator(schema)


def searching(**keys):
    return {"stage": [{"use": "search", "phase": [{"moves": ["mutation"]}], **keys}]}


def moving(*moves):
    return searching(phase=[{"moves": list(moves)}])


def test_check_reports_every_mistake_with_its_place_and_a_suggestion(command):
    Path("mine.toml").write_text("""
        descripton = "x"
        [[stage]]
        use = "mrnr"
        [[stage]]
        use = "search"
        populaton = 10
        fitness = { use = "svm", C = -1, kernel = "rfb" }
        [[stage.phase]]
        name = "fly"
        moves = [{ use = "bat", loudness = 2 }, "levi"]
        [[stage]]
        use = "search"
        [[stage.phase]]
        moves = ["eda"]
    """)
    assert command("check", "mine.toml", status=2).err.splitlines() == [
        "metaframe: The recipe mine.toml has 8 mistakes:",
        "  descripton: is no known key. Did you mean 'description'?",
        "  stage.1(mrnr): there is no stage 'mrnr'. Did you mean 'mrmr'?",
        "  stage.2(search).populaton: is no known key. Did you mean 'population'?",
        "  stage.2(search).fitness.C: must be above 0, not -1.0.",
        """  stage.2(search).fitness.kernel: must be "linear" or "rbf" or "poly", not 'rfb'.""",
        "  stage.2(search).phase.1(fly).moves.1(bat).loudness: must be at most 1, not 2.0.",
        "  stage.2(search).phase.1(fly).moves.2: there is no move 'levi'. Did you mean 'levy'?",
        "  stage.3(search): the move 'eda' in phase 'main' needs a representation that is binary, "
        "which 'index' is not.",
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (searching(population=2.9), "must be a whole number, not 2.9"),
        (searching(population="40"), "must be a whole number, not '40'"),
        (searching(population=True), "must be a whole number, not True"),
        (searching(population=0), "must be at least 1"),
        (searching(fitness={"balanced": "false"}), "must be true or false"),
        (searching(fitness={"use": "svm", "cv": "all"}), '"loo" or "paired"'),
        (searching(fitness="sklearn.svm.SVC"), "there is no fitness"),
        (searching(stop={"evaluation": 5}), "Did you mean 'evaluations'"),
        (searching(stop=5), "must be a table"),
        (searching(phase={"moves": ["levy"]}), "must be a list"),
        (moving({"use": "bat", "frequency": [0.1]}), "a list of 2 numbers"),
        (moving({"use": "levy", "rate": 0.1}), "is no known key"),
        (moving({"rate": 0.1}), 'needs use = "NAME"'),
        (moving("tournament"), "there is no move 'tournament'"),
        (searching() | {"model": "neighbourhood"}, "must be a classifier"),
        (searching() | {"genes": [0, 5]}, "must be at least 1"),
        (searching() | {"format": 2}, "upgrade metaframe"),
    ],
)
def test_the_loader_and_the_schema_refuse_alike(table, message, editor):
    with pytest.raises(MetaframeError, match=message):
        load_recipe(table)
    assert not editor.is_valid(table)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({}, r"at least one \[\[stage\]\]"),
        (moving(), "at least one move"),
        (searching(size_weight=float("nan")), "must be a number"),
        (searching(phase=[{"moves": ["levy"]}] * 2), "several phases named 'main'"),
        (searching() | {"genes": [5, 2]}, "the least must come first"),
        (moving({"use": "bat", "frequency": [1, 0]}), "lowest frequency"),
    ],
)
def test_rules_between_values(table, message):
    with pytest.raises(MetaframeError, match=message):
        load_recipe(table)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_schema_accepts_every_recipe(path, editor):
    editor.validate(tomllib.loads(path.read_text(encoding="utf-8")))


def test_the_schema_command_includes_installed_plugins(install, command):
    install(
        "extra", '@component("idle")\nclass Idle(Move): propose = 1\n@hookimpl\ndef metaframe_components(): yield Idle'
    )
    jsonschema.validate(moving("idle"), json.loads(command("schema").out))


@pytest.mark.parametrize("name", RECIPES)
def test_show_prints_a_file_that_means_the_same(name, command, editor):
    Path("copy.toml").write_text(shown := command("show", name).out, encoding="utf-8")
    assert load_recipe("copy.toml") == load_recipe(name)
    editor.validate(tomllib.loads(shown))


def test_show_gives_a_components_parameters(command):
    shown = command("show", "move:bat").out
    assert "loudness = 0.5    (a number, > 0, ≤ 1)" in shown
    assert "Traits: binary or ordinal." in shown
    assert "Did you mean 'bat'?" in command("show", "batt", status=2).err


def test_files_extend_each_other_from_their_own_folders(tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "base.toml").write_text('extends = "ga"\ngenes = 3\n[set]\nsearch.population = 7')
    (tmp_path / "lab" / "mine.toml").write_text('extends = "base.toml"\n[set.search.phase.jump]\nmoves = ["levy"]')
    recipe, ga = load_recipe(tmp_path / "lab" / "mine.toml"), load_recipe("ga")
    assert (recipe.name, recipe.genes, recipe.stage[0], recipe.stage[1].population) == ("mine", 3, ga.stage[0], 7)
    assert [phase.name for phase in recipe.stage[1].phase] == ["breed", "jump"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "mine.toml"', "extends itself"),
        ('extends = "gbx"', "Did you mean 'gbc'"),
        ("genes = ", "is not a TOML file"),
        ('extends = "ga"\nset = 3', "`set` must be a table"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained(command, text, message):
    Path("mine.toml").write_text(text)
    assert message in command("check", "mine.toml", status=2).err


@pytest.mark.parametrize(
    "path",
    ["search.onlookers.crossover.share", "stage.3.phase.2.moves.2.share", "3.phase.onlookers.moves.crossover.share"],
)
def test_a_path_names_parts_by_name_or_by_number(command, path):
    shown = tomllib.loads(command("show", "gbc", "--set", f"{path}=0.25").out)
    assert shown["stage"][2]["phase"][1]["moves"][1]["share"] == 0.25


def test_a_setting_reaches_values_that_the_file_leaves_out():
    settings = {"search.employed.neighbour.rate": 0.5, "search.scout.every": 3, "search.onlookers.roulette.share": 2}
    with pytest.raises(MetaframeError, match="roulette: is no known key"):
        load_recipe("gbc", settings)
    settings["search.onlookers.pick.share"] = settings.pop("search.onlookers.roulette.share")
    employed, onlookers, scout, _ = load_recipe("gbc", settings).stage[2].phase
    assert (employed.moves[0].rate, onlookers.pick.share, scout.every) == (0.5, 2, 3)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("population", "write KEY=VALUE"),
        ("serch.population=5", "Did you mean 'search'"),
        ("search.population=many", "must be a whole number, not 'many'"),
        ("search.population.size=5", "80 has no part 'size'"),
        ("search.phase.scot.every=2", "Did you mean 'scout'"),
        ("search.onlokers.every=2", "Did you mean 'onlookers'"),
        ("search.employed.neigbour.rate=1", "Did you mean 'neighbour'"),
    ],
)
def test_a_wrong_setting_is_explained(command, setting, message):
    assert message in command("check", "gbc", "--set", setting, status=2).err


def test_set_params_reaches_any_value_and_survives_cloning():
    data = simulate(samples=30, genes=40)
    selector = GeneSelector("ga").set_params(
        recipe__search__population=6, recipe__search__stop__generations=2, recipe__search__breed__mutation__rate=0.5
    )
    fitted = clone(selector).fit(data.X, data.y)
    assert fitted.recipe_.stage[1].phase[0].moves[1].rate == 0.5
    assert fitted.history_[-1][0] == 6 * 3
    assert load_recipe("ga").stage[1].population == 100


def test_the_quick_commands_import_nothing_heavy():
    code = """if True:
        import contextlib, sys
        from metaframe.cli import main
        for words in (["--help"], ["plugin", "--help"], ["list"], ["check", "gbc"], ["show", "gbc"], ["schema"]):
            with contextlib.suppress(SystemExit):
                assert main(words) == 0
        sys.exit(", ".join({"numba", "sklearn", "scipy", "pandas", "hypothesis"} & sys.modules.keys()) or None)
    """
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
