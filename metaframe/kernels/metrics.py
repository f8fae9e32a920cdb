"""scikit-learn's classification metrics, for one fold."""

import math

from metaframe.arrays import Floats, Ints
from metaframe.kernels.jit import inlined, routine

ACCURACY, BALANCED_ACCURACY, F1, F1_MACRO, F1_WEIGHTED, MCC, AUC, AUC_OVR, AUC_OVR_WEIGHTED, AUC_OVO = range(10)
"""Those before AUC need only the predicted class."""


@inlined
def measure(metric: int, positive: int, labels: Ints, test: Ints, values: Floats, tally: Floats) -> float:
    """The score of `values`, (test samples, classes). A sample's prediction is the first class of greatest value."""
    if metric >= AUC:
        return _ranking_score(metric, labels, test, values)
    classes = values.shape[1]
    if metric != ACCURACY:
        for label in range(classes):
            tally[label, 0] = tally[label, 1] = tally[label, 2] = 0.0
    right = 0
    for row in range(len(test)):
        truth, predicted = labels[test[row]], 0
        for label in range(1, classes):
            predicted = label if values[row, label] > values[row, predicted] else predicted
        right += truth == predicted
        tally[truth, 0] += 1
        tally[predicted, 1] += 1
        tally[truth, 2] += truth == predicted
    return right / len(test) if metric == ACCURACY else _tally_score(metric, positive, tally, right, len(test))


@routine
def _tally_score(metric: int, positive: int, tally: Floats, right: int, samples: int) -> float:
    """`tally` has, for each class, how often it is true, predicted, and both."""
    total = weights = chance = true_squares = predicted_squares = 0.0
    for label in range(len(tally)):
        true, predicted, hits = tally[label, 0], tally[label, 1], tally[label, 2]
        if metric == MCC:
            chance += true * predicted
            true_squares += true * true
            predicted_squares += predicted * predicted
        elif metric == BALANCED_ACCURACY:
            if true > 0:
                total += hits / true
                weights += 1
        elif true + predicted > 0 and (metric != F1 or label == positive):
            weight = true if metric == F1_WEIGHTED else 1.0
            total += weight * 2 * hits / (true + predicted)
            weights += weight
    if metric == MCC:
        total = right * samples - chance
        weights = math.sqrt((samples * samples - true_squares) * (samples * samples - predicted_squares))
    return total / weights if weights > 0 else 0.0


@routine
def _ranking_score(metric: int, labels: Ints, test: Ints, values: Floats) -> float:
    """Areas under ROC curves: the share of pairs of samples in the right order, where a tie counts half.

    `test` is sorted by class, and holds every class.
    """
    total = weights = 0.0
    samples, start = len(test), 0
    while start < samples:
        label, stop = labels[test[start]], _end_of_class(labels, test, start)
        other = 0
        while other < samples and (metric != AUC or label == 1):
            end = _end_of_class(labels, test, other)
            if other != start:
                halves = 0
                for i in range(start, stop):
                    for j in range(other, end):
                        halves += int(values[i, label] > values[j, label]) + int(values[i, label] >= values[j, label])
                pairs = (stop - start) * (end - other)
                weight = 1.0 if metric == AUC_OVO else (end - other) / (samples - stop + start)
                weight *= stop - start if metric == AUC_OVR_WEIGHTED else 1
                total += weight * halves / (2 * pairs)
                weights += weight
            other = end
        start = stop
    return total / weights


@routine
def _end_of_class(labels: Ints, test: Ints, start: int) -> int:
    end = start
    while end < len(test) and labels[test[end]] == labels[test[start]]:
        end += 1
    return end


@routine
def for_ranking(metric: int, probabilities: bool, values: Floats) -> None:
    """Turn logits into what an AUC ranks: probabilities, or the log odds of the second class."""
    for row in range(len(values) if metric >= AUC else 0):
        if not probabilities:
            values[row, 1] -= values[row, 0]
            continue
        top, total = -math.inf, 0.0
        for label in range(values.shape[1]):
            top = values[row, label] if values[row, label] > top else top
        for label in range(values.shape[1]):
            values[row, label] = math.exp(values[row, label] - top)
            total += values[row, label]
        for label in range(values.shape[1]):
            values[row, label] /= total
