import sys
from textwrap import dedent

import pytest

from metaframe.registry import registry


@pytest.fixture(scope="module", autouse=True)
def installed_parts_only():
    """Strategies draw from the registry, so it must not hold a class that another test registered."""
    registry.cache_clear()


@pytest.fixture
def own_registry():
    """What the test registers is forgotten afterwards."""
    registry.cache_clear()
    yield
    registry.cache_clear()


@pytest.fixture
def install(own_registry, tmp_path, monkeypatch):
    """Lays out a distribution of one module as an installer would, where only this test looks."""
    site, names = tmp_path / "site", []
    site.mkdir()

    def install(name, source):
        names.append(name)
        (site / f"{name}.py").write_text(f"from metaframe.components import *\n{dedent(source)}")
        (about := site / f"{name}-1.2.dist-info").mkdir()
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.2\n")
        (about / "entry_points.txt").write_text(f"[metaframe]\nplugin = {name}\n")
        monkeypatch.syspath_prepend(site)
        registry.cache_clear()
        return site

    yield install
    for name in names:
        sys.modules.pop(name, None)
