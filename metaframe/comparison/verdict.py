"""A comparison in plain words."""

from statistics import fmean

from metaframe.comparison.entrants import YARDSTICKS
from metaframe.comparison.ranking import LEVEL, data_sets_needed
from metaframe.comparison.result import Comparison, Ranking
from metaframe.errors import listing

NEARLY_ALL = 0.9


def verdict(result: Comparison) -> list[str]:
    sentences = []
    if not result.finished:
        failed = f", as {counted(len(result.failures), 'task')} failed" if result.failures else ""
        planned = len(result.data) * len(result.recipes) * len(result.seeds)
        sentences.append(f"The comparison is unfinished{failed}: {len(result.runs):,} of {planned:,} runs ended.")
    if (ranking := result.ranking) is None:
        return [*sentences, "Too few recipes ended all their runs for a ranking."]
    sentences += [_leader(ranking, len(result.data)), *_tests(ranking, len(result.data))]
    if absent := [name for name in result.recipes if name not in ranking.ranks]:
        sentences.append(f"Left out of the ranking, for lack of some runs: {listing(absent)}.")
    return [*sentences, *_spending(result)]


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _leader(ranking: Ranking, data_sets: int) -> str:
    best = min(ranking.ranks.values())
    leaders = [name for name, rank in ranking.ranks.items() if rank == best]
    scores = [f"{name} ({ranking.means[name]:.1%})" for name in leaders]
    others = [f"{name} has {ranking.means[name]:.1%}" for name in YARDSTICKS if name in ranking.means.keys() - leaders]
    return (
        f"By held-out balanced accuracy on {counted(data_sets, 'data set')}, {listing(scores)} "
        f"{'has' if len(leaders) == 1 else 'share'} the best mean rank{'; ' if others else ''}{' and '.join(others)}."
    )


def _tests(ranking: Ranking, data_sets: int) -> list[str]:
    if ranking.friedman_p_value is None:
        return [f"No difference was tested, as that needs at least {'2 data sets' if data_sets < 2 else '3 recipes'}."]
    found = "finds that the recipes differ" if ranking.friedman_p_value < LEVEL else "finds no clear difference"
    sentences = [f"Friedman's test {found} (p = {ranking.friedman_p_value:.2g})."]
    if data_sets < (needed := data_sets_needed(len(ranking.pairs))):
        sentences.append(
            f"{data_sets} data sets are too few to tell any two of {len(ranking.ranks)} recipes apart: even a win on "
            f"every one cannot pass the Holm-corrected Wilcoxon test, which takes {needed}. Friedman's p is only "
            "approximate with so few. Read the order as a description of these data sets."
        )
    elif apart := [pair for pair in ranking.pairs if pair.differ]:
        ordered = [(p.first, p.second) if p.wins >= p.losses else (p.second, p.first) for p in apart]
        sentences.append(f"By the Holm-corrected Wilcoxon test, {listing(' beats '.join(p) for p in ordered)}.")
    else:
        sentences.append("No two recipes can be told apart by the Holm-corrected Wilcoxon test.")
    return sentences


def _spending(result: Comparison) -> list[str]:
    sentences = []
    for name, entrant in result.recipes.items():
        spent = [fold.proposed / entrant.budget for fold in result.folds if fold.recipe == name] or [1]
        if max(spent) > 1:
            sentences.append(f"{name} could not keep to the budget, and spent up to {max(spent):,.0%} of it.")
        elif entrant.searches and (share := fmean(spent)) < NEARLY_ALL:
            sentences.append(f"{name} ended by its own rule, after {share:.0%} of the budget on average.")
    return sentences
