"""The result of a selection, as Python objects and as JSON. Scores run from 0 to 1."""

from pathlib import Path
from typing import Any

import attrs
import cattrs

from metaframe.errors import MetaframeError
from metaframe.results.files import read_json
from metaframe.results.model import SavedModel

FORMAT = 1
Interval = tuple[float, float]


@attrs.frozen(kw_only=True)
class Performance:
    """How predictions did on samples that had no part in making them. Intervals are 95%."""

    balanced_accuracy: float
    interval: Interval
    """Of the balanced accuracy."""
    accuracy: float
    accuracy_interval: Interval
    auc: float
    """Each class against the rest, averaged."""
    auc_interval: Interval
    recall: dict[str, float]
    recall_intervals: dict[str, Interval]
    confusion: list[list[int]]
    """Rows are true classes and columns predicted ones, in the order of `Result.classes`, summed over repeats."""
    folds: int
    repeats: int


@attrs.frozen(kw_only=True)
class Baseline:
    """Another way to classify, on the same folds."""

    balanced_accuracy: float
    lead: float
    """The panel's balanced accuracy minus this one's."""
    lead_interval: Interval


@attrs.frozen(kw_only=True)
class Stability:
    """Nogueira's index of the folds' panels: 1 when they are all the same, 0 when no more alike than by chance."""

    index: float
    interval: Interval


@attrs.frozen(kw_only=True)
class StandIn:
    gene: str
    correlation: float
    """Spearman's, with the panel's gene."""


@attrs.frozen(kw_only=True)
class Gene:
    name: str
    symbol: str | None
    highest_in: str
    """The class with the highest mean rank."""
    frequency: float | None
    """The share of folds that chose it."""
    stand_ins: list[StandIn]


@attrs.frozen(kw_only=True)
class Sample:
    name: str
    label: str
    predicted: list[str]
    """When held out, in each repeat."""
    probabilities: list[list[float]]
    """(repeats, classes)."""


@attrs.frozen(kw_only=True)
class SizePoint:
    size: int
    balanced_accuracy: float
    interval: Interval


@attrs.frozen(kw_only=True)
class FrontPoint:
    genes: list[str]
    search_score: float


@attrs.frozen(kw_only=True)
class PermutationTest:
    p_value: float
    observed: float
    """Held-out balanced accuracy in the first repeat."""
    shuffled: list[float]


@attrs.frozen(kw_only=True)
class Summary:
    name: str
    samples: int
    genes: int
    missing: int
    groups: int | None
    planted: list[str] | None
    """The true markers, when the study is simulated."""


@attrs.frozen(kw_only=True)
class Result:
    format: int = FORMAT
    finished: bool
    genes: list[str]
    verdict: list[str]
    """Plain sentences; the first is the answer."""
    signal: bool | None = None
    """Whether held-out accuracy is clearly above chance."""
    held_out: Performance | None = None
    baselines: dict[str, Baseline] = attrs.field(factory=dict)
    """By "chance", "random genes", "F-test" and "all genes"."""
    stability: Stability | None = None
    permutation_test: PermutationTest | None = None
    test: Performance | None = None
    """On an independent cohort."""
    search_score: float | None
    """The search's own, optimistic score, which is no estimate of accuracy."""
    evaluations: int
    gene_table: list[Gene]
    by_size: list[SizePoint] = attrs.field(factory=list)
    """Held out, for panels cut from the same searches."""
    samples: list[Sample] = attrs.field(factory=list)
    history: list[tuple[int, float]]
    """(subsets proposed, search score)."""
    front: list[FrontPoint]
    stages: list[dict[str, Any]]
    classes: dict[str, int]
    data: Summary
    notes: list[str]
    recipe: dict[str, Any]
    size: tuple[int, int]
    """The least and the most genes allowed."""
    kept: list[str]
    seed: int
    versions: dict[str, str]
    model: SavedModel = attrs.field(repr=False, eq=False)

    def as_dict(self) -> dict[str, Any]:
        """All but the model, as JSON values."""
        return attrs.asdict(self, filter=attrs.filters.exclude("model"))

    def save(self, folder: str | Path) -> None:
        """Write the tables, the model and the report into a new or empty folder."""
        from metaframe.results.export import export
        from metaframe.runs.folder import new_run

        with new_run(Path(folder), "") as run:
            export(self, run.path)


def load_result(folder: str | Path) -> Result:
    """Open what `metaframe select` or `Result.save` wrote."""
    path = Path(folder) / "result.json"
    content = read_json(path, FORMAT) | {"model": SavedModel.load(Path(folder))}
    converter = cattrs.Converter()
    converter.register_structure_hook(SavedModel, lambda model, _: model)
    try:
        return converter.structure(content, Result)
    except cattrs.BaseValidationError as error:
        raise MetaframeError(f"{path} is damaged: {cattrs.transform_error(error)[0]}") from None
