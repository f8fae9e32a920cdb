"""The fewest genes with which `anneal` reaches GBC's six best scores: python benchmarks/fewest_genes.py

Every study gets the same pool, budget and seeds. scikit-learn confirms each panel, and `validate` shows how the same
search does on samples that it has not seen.
"""

import math
from concurrent.futures import ProcessPoolExecutor
from itertools import takewhile

from common import print_table, study
from sklearn.impute import SimpleImputer
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from metaframe import GeneSelector, validate

PUBLISHED = {
    "colon": (10, 0.9838),
    "leukemia": (4, 1.0),
    "lung-beer": (4, 1.0),
    "srbct": (6, 1.0),
    "lymphoma": (4, 1.0),
    "leukemia-3c": (8, 1.0),
}
POOL, BUDGET, SEEDS = 2000, 4_000_000, 3


def by_scikit_learn(name: str, selector: GeneSelector) -> float:
    data = study(name)
    panel = scale(SimpleImputer(strategy="median").fit_transform(selector.transform(data.X)))
    return cross_val_score(SVC(kernel="linear"), panel, data.y, cv=LeaveOneOut()).mean()


def reach(name: str, genes: int) -> GeneSelector | None:
    """The first seed's search that reaches the published score with so many genes, by scikit-learn's count too."""
    data, target = study(name), PUBLISHED[name][1]
    stop = {"evaluations": min(BUDGET, 2 * math.comb(POOL, genes)), "score": target}
    for seed in range(SEEDS):
        selector = GeneSelector(
            "anneal", genes, settings={"f-test.genes": POOL, "search.stop": stop}, random_state=seed
        )
        if selector.fit(data.X, data.y).search_score_ >= target and by_scikit_learn(name, selector) >= target:
            return selector
    return None


def fewest(name: str) -> list[object]:
    data, (size, target) = study(name), PUBLISHED[name]
    *_, found = takewhile(bool, (reach(name, genes) for genes in range(size, 0, -1)))
    genes = found.get_feature_names_out()
    confirmed = by_scikit_learn(name, found)
    held_out = validate(data, recipe="anneal", n_genes=len(genes)).held_out.accuracy
    published, ours = f"{target * 100:.2f} ({size})", f"{found.search_score_ * 100:.2f} ({len(genes)})"
    return [
        name,
        published,
        ours,
        f"{confirmed * 100:.2f}",
        f"{held_out * 100:.1f}",
        ", ".join(genes),
    ]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        header = ["Study", "GBC's best (genes)", "`anneal` (genes)", "scikit-learn", "Held out", "Panel"]
        print_table(header, pool.map(fewest, PUBLISHED))
