"""A paragraph for a paper, which says only what this run did."""

from collections.abc import Mapping
from typing import Any

from metaframe.registry import DISTRIBUTION
from metaframe.report.page import span
from metaframe.results.result import Performance, Result


def methods(result: Result) -> str:
    return " ".join([*_data(result), *_selection(result), *_evidence(result)])


def _data(result: Result) -> list[str]:
    data, classes = result.data, "; ".join(f"{name}, n = {count:,}" for name, count in result.classes.items())
    sentences = [f"We analysed {data.genes:,} genes in {data.samples:,} samples ({classes})."]
    if result.model.counted_genes:
        sentences.append("Raw counts were turned into log counts per million, sample by sample.")
    if data.missing:
        source = "from the nearest genes" if result.recipe["impute"] == "knn" else "with the gene's median"
        sentences.append(f"Missing values ({data.missing:,}) were filled {source}, using training samples only.")
    if result.recipe["scale"] == "standard":
        sentences.append("Each gene was standardised by its mean and standard deviation in the training samples.")
    return sentences


def _selection(result: Result) -> list[str]:
    recipe, (least, most) = result.recipe, result.size
    steps = ", then ".join(_stage(*pair) for pair in zip(recipe["stage"], result.stages, strict=True))
    sentences = [
        f"A panel of {_genes(len(result.genes))} was chosen with metaframe {result.versions[DISTRIBUTION]} "
        f"(recipe “{recipe['name']}”, seed {result.seed}): {steps}."
    ]
    if least < most and recipe["size"] == "one-standard-error":
        sentences.append(
            f"Its size was the smallest of those tried from {least} to {most} whose balanced accuracy in an inner "
            "cross-validation was within one standard error of the best."
        )
    if result.kept:
        sentences.append(f"The panel was required to hold {', '.join(result.kept)}.")
    return [*sentences, f"The classifier was “{result.model.classifier['use']}”."]


def _stage(asked: Mapping[str, Any], done: Mapping[str, Any]) -> str:
    settings = []
    if fitness := asked.get("fitness"):
        settings.append(f"fitness “{fitness['use']}”")
    if moves := dict.fromkeys(move["use"] for phase in asked.get("phase", ()) for move in phase["moves"]):
        settings.append(f"moves {', '.join(f'“{move}”' for move in moves)}")
    aside = f" ({'; '.join(settings)})" if settings else ""
    return f"the stage “{asked['use']}”{aside} kept {_genes(done['genes'])}"


def _evidence(result: Result) -> list[str]:
    sentences = [] if result.finished else ["The run was stopped before it finished."]
    if scores := result.held_out:
        repeats = f", repeated {scores.repeats} times" if scores.repeats > 1 else ""
        groups = ", with related samples kept in one fold" if result.data.groups else ""
        rivals = "; ".join(f"{name}, {each.balanced_accuracy:.1%}" for name, each in result.baselines.items())
        sentences += [
            f"Performance was estimated by stratified {scores.folds}-fold cross-validation{repeats}{groups}; "
            "preprocessing, gene selection and training were all done anew inside each fold.",
            f"Held-out {_scores(scores)}.",
            "Intervals are Wilson's, widened for the overlap of training sets after Nadeau and Bengio (2003).",
            f"Baselines on the same folds had these balanced accuracies: {rivals}.",
        ]
        if not result.signal:
            sentences.append("The panel could not be shown to do better than chance.")
    else:
        sentences.append("The selection was not cross-validated.")
    if stability := result.stability:
        sentences.append(
            f"The stability of the selection (Nogueira, Sechidis and Brown, 2018) was {stability.index:.2f} "
            f"(95% interval {span(stability.interval, '.2f')})."
        )
    if test := result.permutation_test:
        sentences.append(
            f"Repeating the whole procedure on {len(test.shuffled):,} permutations of the labels gave "
            f"p = {test.p_value:.2g}."
        )
    if result.test:
        samples = sum(map(sum, result.test.confusion))
        sentences.append(f"On an independent cohort of {samples:,} samples, {_scores(result.test)}.")
    return sentences


def _scores(scores: Performance) -> str:
    return (
        f"balanced accuracy was {scores.balanced_accuracy:.1%} (95% interval {span(scores.interval, '.1%')}) "
        f"and the AUC {scores.auc:.2f} ({span(scores.auc_interval, '.2f')})"
    )


def _genes(count: int) -> str:
    return "1 gene" if count == 1 else f"{count:,} genes"
