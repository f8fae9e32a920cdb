"""What a recipe holds."""

from collections.abc import Iterator
from typing import Literal

import attrs

from metaframe.components import Classifier, Stage, param
from metaframe.registry import registry

FORMAT = 1


@attrs.frozen(kw_only=True)
class Recipe:
    """A way from prepared samples to a panel and its model."""

    format: int = param(FORMAT, "The version of the recipe format.", least=1, most=FORMAT)
    name: str = param("custom", "What results call the recipe; left out, its file's name.")
    description: str = param("", "One line on what the recipe does.")
    genes: int | tuple[int, int] | None = param(
        None, "The panel's size, or [least, most], unless the user gives one; left out, any size.", least=1
    )
    size: Literal["search", "one-standard-error"] = param(
        "search", "What picks the size within a range: the stages themselves, or inner cross-validation."
    )
    impute: Literal["median", "knn"] = param("median", "Fill gaps with the gene's median, or from its 5 nearest genes.")
    scale: Literal["standard", "none"] = param("standard", "Give each gene mean 0 and variance 1, or leave it.")
    model: Classifier | None = param(None, "The final classifier; left out, the last search's, or else a linear SVM.")
    stage: tuple[Stage, ...] = param((), "The stages, each of which narrows the pool of genes.")

    def faults(self) -> Iterator[str]:
        if not self.stage:
            yield "needs at least one [[stage]]."
        if isinstance(self.genes, tuple) and self.genes[0] > self.genes[1]:
            yield f"genes is {list(self.genes)}, but the least must come first."

    def final_model(self) -> Classifier:
        fitnesses = [getattr(stage, "fitness", None) for stage in reversed(self.stage)]
        choices = [self.model, *fitnesses, registry().find("fitness", "svm")()]
        return next(choice for choice in choices if isinstance(choice, Classifier))
