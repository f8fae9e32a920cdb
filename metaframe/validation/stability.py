"""How much the panel depends on the samples that chose it, and which genes could take its genes' places."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import rankdata

from metaframe.results.result import Gene, Stability, StandIn
from metaframe.selection.prepare import Preparation
from metaframe.validation.intervals import Z
from metaframe.validation.study import Study

CANDIDATES = 20
STAND_INS = 3
LEAST_CORRELATION = 0.7


def stability(panels: Sequence[Sequence[int]], genes: int) -> Stability:
    """The estimator and interval of Nogueira, Sechidis and Brown (2018), over all `genes` genes."""
    count, sizes = len(panels), np.array([len(panel) for panel in panels]) / genes
    frequency, size = np.bincount(np.concatenate(panels), minlength=genes) / count, sizes.mean()
    if size == 1:
        return Stability(index=1.0, interval=(1.0, 1.0))
    by_chance = size * (1 - size)
    index = float(1 - count / (count - 1) * np.mean(frequency * (1 - frequency)) / by_chance)
    overlaps = np.array([frequency[list(panel)].sum() for panel in panels]) / genes
    influence = (overlaps - sizes * size + index / 2 * (2 * sizes * size - sizes - size + 1)) / by_chance
    reach = float(Z * 2 * influence.std() / np.sqrt(count))
    return Stability(index=index, interval=(index - reach, min(index + reach, 1.0)))


def gene_table(
    study: Study, panel: Sequence[int], panels: Sequence[Sequence[int]], symbols: Mapping[str, str]
) -> list[Gene]:
    standard, rows = Preparation.learn(study.X, "standard")[1], []
    for gene in panel:
        likeness = np.abs(standard[:, gene] @ standard)
        likeness[list(panel)] = -1
        nearest = np.argsort(-likeness, kind="stable")[: min(CANDIDATES, len(likeness) - len(panel))]
        ranks = Preparation.learn(rankdata(standard[:, [gene, *nearest]], axis=0), "standard")[1]
        spearman = ranks[:, 0] @ ranks[:, 1:] / len(ranks)
        rows.append(
            Gene(
                name=study.genes[gene],
                symbol=symbols.get(study.genes[gene]),
                highest_in=study.classes[(np.bincount(study.y, ranks[:, 0]) / np.bincount(study.y)).argmax()],
                frequency=sum(gene in chosen for chosen in panels) / len(panels) if panels else None,
                stand_ins=[
                    StandIn(gene=study.genes[nearest[place]], correlation=round(float(spearman[place]), 3))
                    for place in np.argsort(-np.abs(spearman), kind="stable")[:STAND_INS]
                    if abs(spearman[place]) >= LEAST_CORRELATION
                ],
            )
        )
    return rows
