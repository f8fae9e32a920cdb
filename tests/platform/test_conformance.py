"""All that ships keeps the laws that third parties are held to."""

import os

import pytest

from metaframe.registry import DISTRIBUTION, registry
from metaframe.testing import checks

THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"
EXAMPLES = {"fitness": 3, "recipe": 3, "stage": 6}  # the slower kinds
PARTS = sorted(f"{kind}:{name}" for (kind, name), provider in registry().providers.items() if provider == DISTRIBUTION)


def run(found):
    assert found
    for check in found:
        check.run(200 if THOROUGH else EXAMPLES.get(check.subject.split()[0], 8))


@pytest.mark.parametrize("part", [part for part in PARTS if not part.startswith("reader:")])
def test_laws(part):
    run(checks(part))


@pytest.mark.parametrize("part", [part for part in PARTS if part.startswith("reader:")])
def test_laws_of_readers(part, shared, tmp_path):
    import pandas as pd

    pd.DataFrame({"class": list("abab"), "g1": [1.5, 2, 3, 4], "g2": [0.5, 1, 0, 2]}).to_parquet(tmp_path / "a.parquet")
    files = [*tmp_path.iterdir(), *(path for path in sorted((shared / "formats").iterdir()) if path.suffix != ".md")]
    found = checks(part, files=files)
    assert "valid" in {check.law for check in found}, "no sample file is of this format"
    run(found)


def test_an_operator_is_tried_on_each_representation_that_suits_it():
    def subjects(name):
        return {check.subject for check in checks(name)}

    assert subjects("move:pso") == {"move pso on index", "move pso on mask"}
    assert subjects("move:eda") == {"move eda on mask"}
    assert subjects("pick:all") == {"pick all on index", "pick all on mask"}
