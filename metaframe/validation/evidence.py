"""Adds each kind of evidence to a result."""

from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np
from sklearn.metrics import balanced_accuracy_score

from metaframe.arrays import Splits
from metaframe.data.dataset import Dataset
from metaframe.data.names import stem
from metaframe.recipes import Recipe, as_table
from metaframe.results.model import SavedModel
from metaframe.results.result import Baseline, PermutationTest, Result, Sample, SizePoint
from metaframe.results.scale import Scale
from metaframe.validation.intervals import Design
from metaframe.validation.performance import by_repeat, performance
from metaframe.validation.stability import stability
from metaframe.validation.study import Study
from metaframe.validation.trial import Answer, Trial


def design_of(study: Study, splits: Splits) -> Design:
    folds = by_repeat(splits, [[fold] * len(test) for fold, (_, test) in enumerate(splits)], len(study.y))
    return Design(study.y, study.groups, folds - folds.min(axis=1, keepdims=True))


def with_folds(result: Result, study: Study, splits: Splits, folds: Sequence[Answer]) -> Result:
    design, samples, chance = design_of(study, splits), len(study.y), 1 / len(study.classes)
    probabilities = by_repeat(splits, [fold["probabilities"] for fold in folds], samples)
    predicted = by_repeat(splits, [fold["predicted"] for fold in folds], samples)
    held_out = performance(design, predicted, probabilities, study.classes)
    score, (low, high) = held_out.balanced_accuracy, held_out.interval

    baselines = {
        "chance": Baseline(balanced_accuracy=chance, lead=score - chance, lead_interval=(low - chance, high - chance))
    }
    for name in folds[0]["baselines"]:
        hits = by_repeat(splits, [fold["baselines"][name] for fold in folds], samples)
        rival, interval = design.mean(hits, design.balanced), design.lead_interval((predicted == study.y) - hits)
        baselines[name] = Baseline(balanced_accuracy=rival, lead=score - rival, lead_interval=interval)

    by_size = []
    for size in (size for size in folds[0]["by_size"] if all(size in fold["by_size"] for fold in folds)):
        mean = design.mean(by_repeat(splits, [fold["by_size"][size] for fold in folds], samples), design.balanced)
        by_size.append(
            SizePoint(size=int(size), balanced_accuracy=mean, interval=design.interval(mean, design.balanced))
        )

    return attrs.evolve(
        result,
        held_out=held_out,
        signal=low > chance,
        baselines=baselines,
        stability=stability([fold["genes"] for fold in folds], len(study.genes)),
        by_size=by_size,
        samples=[
            Sample(
                name=name,
                label=study.classes[study.y[row]],
                predicted=[study.classes[code] for code in predicted[:, row]],
                probabilities=probabilities[:, row].round(6).tolist(),
            )
            for row, name in enumerate(study.samples)
        ],
    )


def with_permutations(result: Result, shuffles: Sequence[Sequence[tuple[Trial, Answer]]]) -> Result:
    """Each shuffle ran one repeat of the folds, so it is set against the first real repeat."""
    observed = balanced_accuracy_score(*zip(*((each.label, each.predicted[0]) for each in result.samples), strict=True))
    scores = []
    for folds in shuffles:
        truth = np.concatenate([np.asarray(trial.labels)[trial.test] for trial, _ in folds])
        scores.append(float(balanced_accuracy_score(truth, np.concatenate([fold["predicted"] for _, fold in folds]))))
    p_value = (1 + sum(score >= observed - 1e-12 for score in scores)) / (1 + len(scores))
    test = PermutationTest(p_value=float(p_value), observed=float(observed), shuffled=scores)
    return attrs.evolve(result, permutation_test=test)


def saved_model(data: Dataset, study: Study, recipe: Recipe, genes: Sequence[int]) -> SavedModel:
    panel, whole = np.array(genes), study.counted and not np.nansum(data.X.to_numpy() % 1)
    copies, ids = Counter(map(stem, study.genes)), [stem(study.genes[gene]) for gene in genes]
    return SavedModel(
        genes=[study.genes[gene] for gene in genes],
        repeated={name: copies[name] for name in ids if copies[name] > 1},
        classes=study.labels.tolist(),
        classifier=as_table(recipe.final_model()),
        scale=recipe.scale,
        counted_genes=study.genes if study.counted else None,
        samples=study.samples,
        labels=study.y.tolist(),
        groups=None if study.groups is None else study.groups.tolist(),
        values=[[None if np.isnan(value) else value for value in row] for row in study.X[:, panel].tolist()],
        reference=Scale.learn(study.X, study.genes, panel, whole_numbers=bool(whole)),
    )
