"""Writes a new plugin package from the templates beside this file."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from metaframe.errors import MetaframeError
from metaframe.registry import DISTRIBUTION, registry

TEMPLATES = Path(__file__).parent / "templates"
FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "__init__.py": "$package/__init__.py",
    "move.py": "$package/move.py",
    "recipe.toml": "$package/$name.toml",
    "test_plugin.py": "tests/test_$package.py",
}
"""Where each template goes."""


def new_plugin(name: str, parent: Path) -> list[Path]:
    """Make the folder `parent / name`, which must be new, and give the files written."""
    package, folder = name.replace("-", "_"), parent / name
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise MetaframeError(f"{name!r} cannot name a package. Use small letters, digits and hyphens, as in my-moves.")
    if folder.exists():
        raise MetaframeError(f"{folder} exists already, and nothing is overwritten. Choose another name, or move it.")
    known = registry()
    if find_spec(package) or name in (DISTRIBUTION, *known.recipes, *known.components["move"]):
        raise MetaframeError(f"An installed module, recipe or move is called {name!r} already. Choose another name.")

    words = {"name": name, "package": package, "Class": f"{package.title().replace('_', '')}Move"}
    paths = {template: folder / Template(place).substitute(words) for template, place in FILES.items()}
    texts = {template: (TEMPLATES / f"{template}.txt").read_text(encoding="utf-8") for template in FILES}
    try:
        folder.mkdir()
        for template, path in paths.items():
            path.parent.mkdir(exist_ok=True)
            path.write_text(Template(texts[template]).substitute(words), encoding="utf-8")
    except OSError as error:
        raise MetaframeError(f"Cannot write {error.filename}: {error.strerror}. Try in another folder.") from None
    return list(paths.values())
