"""The papers' tables under their own protocols, beside held-out accuracy: python benchmarks/papers.py [PAPER...]"""

import argparse
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import attrs
import numpy as np
from common import print_table, study
from threadpoolctl import threadpool_limits

from metaframe import GeneSelector, validate
from metaframe.recipes import Recipe, load_recipe


@attrs.frozen
class Row:
    data: str
    recipe: str
    genes: int | None
    published: str = ""
    settings: dict[str, object] = attrs.field(factory=dict)
    variant: str = ""
    folds: int = 5


def gbc() -> Iterator[Row]:
    published = {  # genes, then best / mean of GBC, mRMR-ABC and ABC; the best of mRMR-GA and mRMR-PSO, with genes
        "colon": (10, "98.38 / 93.92", "93.55 / 92.74", "93.55 / 91.31", "95.61 (83)", "93.55 (78)"),
        "leukemia": (4, "100 / 95.09", "94.44 / 91.29", "93.05 / 91.15", "93.05 (51)", "95.83 (53)"),
        "lung-beer": (4, "100 / 98.95", "98.95 / 97.91", "91.66 / 89.58", "95.83 (62)", "94.79 (65)"),
        "srbct": (6, "100 / 96.38", "95.36 / 91.56", "92.77 / 87.99", "92.77 (74)", "93.97 (68)"),
        "lymphoma": (4, "100 / 95.45", "96.96 / 92.42", "93.93 / 89.39", "93.93 (43)", "96.96 (82)"),
        "leukemia-3c": (8, "100 / 95.83", "94.44 / 91.66", "91.66 / 90.27", "94.44 (57)", "95.83 (61)"),
    }
    published["mll"] = published["leukemia-3c"]  # the paper's Leukemia2 could be either
    for data, (genes, *figures) in published.items():
        for recipe, figure in zip(("gbc", "mrmr-abc", "abc", "mrmr-ga", "mrmr-pso"), figures, strict=True):
            yield Row(data, recipe, genes, figure)


def mrmr_ba() -> Iterator[Row]:
    for data, bat, ga in (("colon", "93.12 (8.13)", "86.79 (24.1)"), ("breast", "88.6 (18.3)", "86.6 (23.9)")):
        yield Row(data, "mrmr-ba", None, bat)
        yield Row(data, "mrmr-ba", None, bat, {"search.fly.bat.pull": "away"}, "the paper's sign")
        yield Row(data, "mrmr-ba", None, bat, {"search.fly.bat.transfer": "v"}, "V-shaped")
        if data == "colon":
            loud = {"search.fly.bat.loudness": 1.0, "search.fly.bat.decay": 1.0}
            yield Row(data, "mrmr-ba", None, bat, loud, "always loud")
        yield Row(data, "mrmr-ga-mask", None, ga)


def ga_levy() -> Iterator[Row]:
    published = {
        "leukemia": ("100", "100"),
        "prostate": ("99.51", "97.32"),
        "colon": ("99.22", "95.94"),
        "lung-gordon": ("100", "100"),
        "dlbcl-shipp": ("100", "100"),
    }
    for data, (levy, plain) in published.items():
        yield Row(data, "ga-levy", 10, levy)
        for other in ("knn", "naive-bayes"):
            yield Row(data, "ga-levy", 10, levy, {"search.fitness.use": other}, other)
        yield Row(data, "ga", 10, plain)


def icmsom_pso() -> Iterator[Row]:
    published = {  # genes and accuracy of ICMSOM-PSO, SOM and PSO, with the linear SVM
        "leukemia": ((20, "95.0"), (30, "88.2"), (34, "90.3")),
        "srbct": ((17, "88.6"), (25, "79.8"), (26, "84.4")),
        "breast-perou": ((26, "94.4"), (40, "82.3"), (42, "83.6")),
    }
    others = {"leukemia": ("95.0", "95.0"), "srbct": ("89.0", "88.9"), "breast-perou": ("94.4", "94.4")}
    for data, figures in published.items():
        for recipe, (genes, figure) in zip(("icmsom-pso", "som", "pso"), figures, strict=True):
            yield Row(data, recipe, genes, figure, folds=10)
        for model, figure in zip(("knn", "cart"), others[data], strict=True):
            yield Row(data, "icmsom-pso", figures[0][0], figure, {"model": model}, f"final {model}", folds=10)


def eda_svm() -> Iterator[Row]:
    for data, figure in (("dlbcl-alizadeh", "99.82 (6)"), ("colon", "100 (5)")):
        yield Row(data, "eda-svm", None, figure)
        yield Row(data, "eda-svm", None, figure, {"search.resample.eda.rescale": False}, "not rescaled")
        yield from (Row(data, recipe, None) for recipe in ("ga-svm", "pmbga"))


def yardsticks() -> Iterator[Row]:
    for data in ("colon", "prostate"):
        yield from (Row(data, "anneal", 5), Row(data, "nsga2", None))


PAPERS = {paper.__name__.replace("_", "-"): paper for paper in (gbc, mrmr_ba, ga_levy, icmsom_pso, eda_svm, yardsticks)}


def at_random(recipe: Recipe, budget: int) -> Recipe:
    """The same pool, fitness and representation, with every proposal drawn at random."""
    draw = [{"moves": ["random"], "keep": "fittest"}]
    return load_recipe(recipe, {"search.phase": draw, "search.rounds": 1, "search.stop": {"evaluations": budget}})


def measure(row: Row, runs: int, random_runs: int) -> list[object]:
    threadpool_limits(1)
    warnings.simplefilter("ignore")
    data, recipe = study(row.data), load_recipe(row.recipe, row.settings)
    X, y = data.X.to_numpy(), data.y.to_numpy()

    def searched(recipes: list[Recipe]) -> list[GeneSelector]:
        return [GeneSelector(each, row.genes, random_state=seed).fit(X, y) for seed, each in enumerate(recipes)]

    def mean(fits: list[GeneSelector]) -> str:
        score, size = np.mean([(fit.search_score_ * 100, len(fit.genes_)) for fit in fits], axis=0)
        return f"{score:.2f}" if row.genes else f"{score:.2f} ({size:.1f})"

    ours = chance = ""
    if hasattr(recipe.stage[-1], "fitness") and "model" not in row.settings:
        fits = searched([recipe] * runs)
        ours = f"{max(fit.search_score_ for fit in fits) * 100:.2f} / {mean(fits)}"
        chance = mean(searched([at_random(recipe, fit.history_[-1][0]) for fit in fits[:random_runs]]))
    held_out = validate(data, recipe=recipe, n_genes=row.genes, folds=row.folds, repeats=10 // row.folds).held_out
    name = f"`{row.recipe}`, {row.variant}" if row.variant else f"`{row.recipe}`"
    return [row.data, name, row.genes or "", row.published, ours, chance, f"**{held_out.accuracy * 100:.1f}**"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="*", default=list(PAPERS), help=" ".join(PAPERS))
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--random-runs", type=int, default=10)
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for paper in args.papers:
            print(f"\n## {paper}")
            print_table(
                ["Study", "Recipe", "Genes", "Published", "Ours, best / mean", "Random, mean", "Held out"],
                pool.map(partial(measure, runs=args.runs, random_runs=args.random_runs), PAPERS[paper]()),
            )
