"""The flags that say how to read a data file, shared by every command that takes one."""

from argparse import ArgumentParser, Namespace
from typing import Any

_FLAGS: dict[str, tuple[list[str], dict[str, Any]]] = {
    "labels": (["--labels"], {"metavar": "FILE", "help": "a sample sheet or CLS file that holds the classes"}),
    "target": (["--target"], {"metavar": "NAME", "help": "the column or characteristic that holds the classes"}),
    "label_pattern": (
        ["--label-pattern"],
        {"metavar": "REGEX", "help": "take the class from inside the target, title or id, such as 'tumor|normal'"},
    ),
    "classes": (
        ["--class"],
        {"metavar": "NAME[=NEW]", "action": "append", "help": "keep this class; repeat it; equal NEW names merge"},
    ),
    "groups": (["--groups"], {"metavar": "NAME", "help": "the column whose equal values stay in one fold, or 'none'"}),
    "group_pattern": (
        ["--group-pattern"],
        {"metavar": "REGEX", "help": "take the group from inside the groups column, title or id"},
    ),
    "samples_in": (["--samples-in"], {"choices": ["rows", "columns"], "help": "which way the table lies"}),
    "id_column": (["--id-column"], {"metavar": "NAME", "help": "the column that names the table's rows"}),
    "drop": (["--drop"], {"metavar": "NAME", "action": "append", "help": "leave out a gene or sample; repeat it"}),
    "annotation": (["--annotation"], {"metavar": "FILE", "help": "a table of gene ids and their symbols"}),
    "part": (
        ["--part"],
        {"metavar": "NAME", "help": "the Excel sheet, AnnData layer or MATLAB variable to read"},
    ),
    "decimal": (["--decimal"], {"choices": [".", ","], "metavar": "MARK", "help": "the decimal mark, '.' or ','"}),
}


def add_data_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the data")
    for keyword, (flags, settings) in _FLAGS.items():
        group.add_argument(*flags, dest=keyword, **settings)


def read_options(args: Namespace) -> dict[str, Any]:
    """The keywords for `read` or `read_samples` that were given."""
    return {keyword: value for keyword in _FLAGS if (value := getattr(args, keyword)) is not None}
