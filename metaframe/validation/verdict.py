"""The evidence in plain words."""

from metaframe.results.result import Baseline, Performance, Result

RIVALS = {"random genes": "as many random genes", "F-test": "the top genes of a plain F-test", "all genes": "all genes"}
PROMISING = 0.8
STABLE, UNSTABLE = 0.75, 0.4  # the bands that Nogueira, Sechidis and Brown suggest


def verdict(result: Result) -> list[str]:
    sentences = [_headline(result)]
    for name, baseline in result.baselines.items():
        if name in RIVALS and (result.signal or baseline.lead_interval[1] < 0):
            sentences.append(_comparison(RIVALS[name], baseline))
    if result.signal and result.stability:
        sentences.append(_stability(result.stability.index))
    if test := result.permutation_test:
        sentences.append(
            f"With labels shuffled {len(test.shuffled)} times, the whole procedure has p = {test.p_value:.2g}."
        )
    if result.test:
        sentences.append(f"On the independent cohort, balanced accuracy was {_score(result.test)}.")
    return sentences


def _headline(result: Result) -> str:
    if result.held_out is None:
        why = "The run is unfinished, and this is the best panel so far" if not result.finished else "Not validated"
        return f"{why}: nothing is known of how it does on new samples."
    chance = f"{result.baselines['chance'].balanced_accuracy:.0%}"
    unfinished = "" if result.finished else " The run is unfinished."
    if result.signal:
        return (
            f"Expect a balanced accuracy of {_score(result.held_out)} on new samples; chance is {chance}.{unfinished}"
        )
    if result.held_out.balanced_accuracy >= PROMISING:
        return (
            f"There are too few samples to tell: held-out balanced accuracy is {_score(result.held_out)}, and that "
            f"interval reaches chance ({chance}). Do not trust this panel yet.{unfinished}"
        )
    return (
        f"There is no signal to rely on: held-out balanced accuracy is {_score(result.held_out)}, which is no better "
        f"than chance ({chance}) as far as these samples can show. Do not trust this panel.{unfinished}"
    )


def _score(performance: Performance) -> str:
    low, high = performance.interval
    return f"{performance.balanced_accuracy:.0%} (95% interval {low:.0%} to {high:.0%})"


def _comparison(rival: str, baseline: Baseline) -> str:
    low, high = baseline.lead_interval
    if low > 0:
        relation = "better than"
    elif high < 0:
        relation = "worse than"
    else:
        relation = "not clearly better than" if baseline.lead > 0.005 else "no better than"
    return f"The panel is {relation} {rival} ({baseline.balanced_accuracy:.0%})."


def _stability(index: float) -> str:
    if index >= STABLE:
        return "The choice of genes is stable: other samples would give much the same panel."
    if index >= UNSTABLE:
        return "The choice of genes is fairly stable: other samples would change some of them."
    return (
        "The choice of genes is unstable: other samples would give largely other genes, so this is one panel of many."
    )
