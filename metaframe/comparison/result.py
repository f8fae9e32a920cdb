"""The result of a comparison, as Python objects and as JSON. Scores run from 0 to 1."""

from pathlib import Path
from typing import Any

import attrs
import cattrs

from metaframe.errors import MetaframeError
from metaframe.results.files import read_json
from metaframe.runs.folder import new_run

FORMAT = 1


@attrs.frozen(kw_only=True)
class Entrant:
    """A recipe as it ran."""

    recipe: dict[str, Any]
    fitness: str | None
    """A letter, which recipes share when their search scores mean the same."""
    searches: int
    """How many searches shared the budget for one panel."""
    budget: int
    """The most that `Fold.proposed` should be: what is left when the size has been chosen."""


@attrs.frozen(kw_only=True)
class Source:
    samples: int
    genes: int
    classes: dict[str, int]


@attrs.frozen(kw_only=True)
class Fold:
    """One selection from scratch, and its test."""

    data: str
    recipe: str
    seed: int
    fold: int
    tested: int
    right: int
    search_score: float | None
    proposed: int
    """Subsets proposed, new or not, by the searches whose panel was tested."""
    evaluations: int
    """The distinct ones among them."""
    seconds: float
    genes: list[str]


@attrs.frozen(kw_only=True)
class Run:
    """One recipe on one data set with one seed. All but `held_out` and `stability` are means over its folds."""

    data: str
    recipe: str
    seed: int
    held_out: float
    """Balanced accuracy over all folds' held-out samples."""
    search_score: float | None
    """The search's own, optimistic score, which is no estimate of accuracy."""
    size: float
    stability: float
    seconds: float


@attrs.frozen(kw_only=True)
class Spread:
    best: float
    mean: float
    worst: float
    sd: float | None


@attrs.frozen(kw_only=True)
class Summary:
    """Each measure of `Run`, over the seeds. The best size and time are the smallest."""

    data: str
    recipe: str
    seeds: int
    held_out: Spread
    search_score: Spread | None
    size: Spread
    stability: Spread
    seconds: Spread


@attrs.frozen(kw_only=True)
class Curve:
    data: str
    recipe: str
    points: list[tuple[int, float]]
    """(subsets proposed, mean over folds and seeds of the best search score so far)."""


@attrs.frozen(kw_only=True)
class Pair:
    """Wilcoxon's two-sided signed-rank test across data sets. `first` has the better mean rank."""

    first: str
    second: str
    lead: float
    wins: int
    losses: int
    p_value: float
    holm_p_value: float
    differ: bool
    """Whether both Friedman's test and this one, corrected, are below 0.05."""


@attrs.frozen(kw_only=True)
class Ranking:
    """Of mean held-out scores, one for each data set and recipe."""

    ranks: dict[str, float]
    """Mean ranks, the best first."""
    means: dict[str, float]
    friedman_statistic: float | None = None
    friedman_p_value: float | None = None
    critical_difference: float | None = None
    """Nemenyi's, in mean ranks."""
    pairs: list[Pair] = attrs.field(factory=list)


@attrs.frozen(kw_only=True)
class Failure:
    data: str
    recipe: str
    seed: int
    fold: int
    error: str


@attrs.frozen(kw_only=True)
class Comparison:
    format: int = FORMAT
    finished: bool
    """Whether every task gave its answer."""
    verdict: list[str]
    ranking: Ranking | None
    summary: list[Summary]
    runs: list[Run]
    folds: list[Fold]
    curves: list[Curve]
    failures: list[Failure]
    recipes: dict[str, Entrant]
    data: dict[str, Source]
    budget: int
    """The subsets that a recipe may propose for one panel."""
    size: tuple[int, int | None] | None
    """The least and the most genes, where they were given in place of each recipe's own."""
    seeds: list[int]
    notes: list[str]
    versions: dict[str, str]

    def as_dict(self) -> dict[str, Any]:
        return attrs.asdict(self)

    def save(self, folder: str | Path) -> None:
        """Write the tables and the report into a new or empty folder."""
        from metaframe.comparison.export import export

        with new_run(Path(folder), "") as run:
            export(self, run.path)


def load_comparison(folder: str | Path) -> Comparison:
    """Open what `metaframe compare` or `Comparison.save` wrote."""
    path = Path(folder) / "result.json"
    try:
        return cattrs.structure(read_json(path, FORMAT), Comparison)
    except cattrs.BaseValidationError as error:
        raise MetaframeError(f"{path} is damaged, or is no comparison: {cattrs.transform_error(error)[0]}") from None
