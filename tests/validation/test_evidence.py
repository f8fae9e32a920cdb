import attrs
import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_predict

from metaframe import MetaframeError, PanelClassifier, read, validate
from metaframe.data.frames import as_dataset
from metaframe.scoring.folds import inner_splits, stratified_splits
from metaframe.validation.intervals import Design, wilson
from metaframe.validation.permutation import shuffled_labels
from metaframe.validation.stability import stability
from metaframe.validation.study import make_study
from support import named, quick, toy


@pytest.mark.parametrize("recipe", [None, quick("gbc")])
def test_held_out_scores_are_those_of_a_classifier_refitted_in_each_fold(recipe):
    X, y = toy(classes=3)
    X[np.random.default_rng(0).random(X.shape) < 0.02] = np.nan
    held_out = validate(X, y, recipe=recipe, n_genes=3, repeats=1).held_out
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=1, random_state=0)
    chances = cross_val_predict(PanelClassifier(recipe, n_genes=3), X, y, cv=folds, method="predict_proba")
    predicted = chances.argmax(axis=1)
    assert held_out.accuracy == pytest.approx(metrics.accuracy_score(y, predicted))
    assert held_out.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(y, predicted))
    assert held_out.auc == pytest.approx(metrics.roc_auc_score(y, chances, multi_class="ovr"))
    assert held_out.confusion == metrics.confusion_matrix(y, predicted).tolist()
    assert list(held_out.recall.values()) == pytest.approx(metrics.recall_score(y, predicted, average=None))


def null_results(X, y, recipe):
    shuffles = [np.random.default_rng(seed).permutation(y) for seed in range(8)]
    return [validate(X, labels, recipe=recipe, n_genes=10, repeats=1) for labels in shuffles]


def test_noise_holds_out_at_chance_whatever_the_search_score():
    X, y = np.random.default_rng(0).standard_normal((60, 2000)), np.arange(60) % 2
    results = null_results(X, y, quick("ga"))
    assert np.mean([result.search_score for result in results]) > 0.8
    assert np.mean([result.held_out.balanced_accuracy for result in results]) == pytest.approx(0.5, abs=0.07)
    assert all("no signal" in result.verdict[0] for result in results)


def test_colon_with_shuffled_labels_holds_out_at_chance(shared):
    data = read(shared / "data" / "colon.csv.gz")
    results = null_results(data.X, data.y.to_numpy(), quick("gbc", population=20, stop={"generations": 10}))
    assert np.mean([result.search_score for result in results]) > 0.75
    assert np.mean([result.held_out.balanced_accuracy for result in results]) == pytest.approx(0.5, abs=0.06)


def test_the_verdict_says_when_a_baseline_does_as_well():
    result = validate(*toy(), n_genes=3)
    assert result.signal
    assert set(result.baselines) == {"chance", "random genes", "F-test", "all genes"}
    assert "is better than as many random genes" in result.verdict[1]
    assert "no better than the top genes of a plain F-test" in result.verdict[2]
    assert [(gene.frequency, gene.highest_in) for gene in result.gene_table] == [(1, "1")] * 3


def test_a_twin_of_a_panel_gene_is_its_stand_in():
    X, y = toy()
    X[:, 9] = -np.exp(X[:, 0] / 10)
    (gene,) = validate(X, y, n_genes=1, keep=[0], repeats=0).gene_table
    assert (gene.stand_ins[0].gene, gene.stand_ins[0].correlation) == ("x9", -1)


def test_near_copies_stay_together_unless_asked_otherwise():
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(20), 3)
    X = rng.standard_normal((20, 300))[patient] + 0.01 * rng.standard_normal((60, 300))
    y = rng.permutation(np.arange(20) % 2)[patient]
    assert not validate(X, y, n_genes=10).signal
    assert not validate(X, y, patient, n_genes=10, join_copies=False).signal
    assert validate(X, y, n_genes=10, join_copies=False).signal
    groups = make_study(
        as_dataset(X, y, np.arange(60) // 2 * (np.arange(60) < 4) + np.arange(60) * (np.arange(60) >= 4))
    ).groups
    assert len(set(groups[:6])) == 1


@pytest.mark.parametrize("paired", [False, True])
def test_outer_folds_keep_groups_whole_and_test_every_sample_once_a_repeat(paired):
    groups = np.arange(62) // 2
    y = np.arange(62) % 2 if paired else groups % 3
    splits = stratified_splits(y, groups, 5, 2, seed=1)
    assert not any(set(groups[train]) & set(groups[test]) for train, test in splits)
    assert all(set(y[test]) == set(y) for _, test in splits)
    assert np.bincount(np.concatenate([test for _, test in splits])).tolist() == [2] * 62


def test_paired_folds_test_every_pairing_of_fifths():
    y = np.repeat([0, 1], [40, 22])
    tests = [test for _, test in inner_splits("paired", y, None, np.random.default_rng(0))]
    assert len({tuple(test) for test in tests}) == 25
    assert np.bincount(np.concatenate(tests)).tolist() == [5] * 62


def test_the_permutation_test_tells_signal_from_noise():
    X, y = toy()
    assert validate(X, y, recipe="f-test", permutations=9, repeats=1).permutation_test.p_value == 0.1
    assert validate(X[:, 3:], y, recipe="f-test", permutations=9, repeats=1).permutation_test.p_value > 0.1


def test_shuffling_keeps_the_design():
    groups, y = np.arange(40) // 2, np.r_[np.arange(20) % 2, np.arange(20) // 2 % 2]
    shuffled = shuffled_labels(y, groups, np.random.default_rng(0))
    assert (shuffled[::2] != shuffled[1::2]).tolist() == [True] * 10 + [False] * 10
    assert (shuffled[:20] != y[:20]).any()
    assert (shuffled[20:] != y[20:]).any()


def test_an_independent_cohort_is_scored_by_the_final_model():
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    result = validate(named(X), y, n_genes=2, repeats=0, test=(named(new_X).iloc[:, ::-1], new_y))
    assert result.test.accuracy == pytest.approx(PanelClassifier(n_genes=2).fit(X, y).score(new_X, new_y))
    with pytest.raises(MetaframeError, match="classes that the training data lacks: 2"):
        validate(X, y, test=toy(classes=3))


def test_stability_equals_its_definition():
    rng = np.random.default_rng(0)
    panels = [rng.choice(12, 5, replace=False) for _ in range(10)]
    # For panels of one size, Nogueira's index is the mean of Kuncheva's over pairs.
    pairs = [(len(set(a) & set(b)) - 25 / 100) / (5 - 25 / 100) for n, a in enumerate(panels) for b in panels[:n]]
    assert stability(panels, 100).index == pytest.approx(np.mean(pairs))
    assert attrs.astuple(stability([[1, 2]] * 5, 100)) == (1, (pytest.approx(1), 1))


def test_the_stability_interval_is_as_wide_as_the_index_varies():
    rng, chances = np.random.default_rng(0), np.r_[[0.8] * 5, [0.05] * 95]
    draws = [stability([np.flatnonzero(rng.random(100) < chances) for _ in range(60)], 100) for _ in range(200)]
    width = np.mean([draw.interval[1] - draw.interval[0] for draw in draws])
    assert width == pytest.approx(2 * 1.96 * np.std([draw.index for draw in draws]), rel=0.15)


def test_intervals_are_wilsons_and_widen_with_folds_and_groups():
    from scipy.stats import binomtest

    assert wilson(0.8, 50) == pytest.approx(tuple(binomtest(40, 50).proportion_ci(method="wilson")))
    y, once, folds = np.arange(50) % 2, np.zeros((1, 50), int), np.arange(100).reshape(2, 50) % 5
    assert Design(y, None, once).interval(0.8, np.ones(50)) == pytest.approx(wilson(0.8, 50))
    assert Design(y, np.arange(50) // 2, folds).interval(0.8, np.ones(50)) == pytest.approx(
        wilson(0.8, 25 / 1.75 * 3 / 4)
    )
