"""Compiled scores equal scikit-learn's, apart from the cases in which its own answer is a matter of rounding."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, LeaveOneOut, PredefinedSplit, ShuffleSplit, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from metaframe.scoring import linear_weights, score_subsets, subset_scorer
from metaframe.scoring.generic import GenericScorer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LINEAR = SVC(kernel="linear")
LABEL_METRICS = ["accuracy", "balanced_accuracy", "f1_macro", "f1_weighted", "matthews_corrcoef"]
PROBABILITY_METRICS = ["roc_auc_ovr", "roc_auc_ovr_weighted", "roc_auc_ovo"]
WEIGHTS = st.sampled_from([None, "balanced", {0: 2.5}])
COSTS = st.sampled_from([0.1, 1.0, 10.0])
SPLITTERS = st.sampled_from(
    [StratifiedKFold(3), KFold(4), ShuffleSplit(3, train_size=0.5, test_size=9, random_state=0)]
)
FAMILIES = {
    "linear": st.builds(SVC, kernel=st.just("linear"), C=COSTS, class_weight=WEIGHTS),
    "curved": st.builds(
        SVC,
        kernel=st.sampled_from(["rbf", "poly"]),
        gamma=st.sampled_from(["scale", "auto", 0.05]),
        degree=st.integers(1, 4),
        coef0=st.sampled_from([0.0, 1.0]),
        C=COSTS,
        class_weight=WEIGHTS,
    ),
    "knn": st.builds(KNeighborsClassifier, st.integers(1, 6), weights=st.sampled_from(["uniform", "distance"])),
    "bayes": st.builds(GaussianNB, var_smoothing=st.sampled_from([1e-9, 0.1])),
    "lda": st.builds(LinearDiscriminantAnalysis),
    "shrunk": st.builds(
        LinearDiscriminantAnalysis, st.sampled_from(["lsqr", "eigen"]), shrinkage=st.sampled_from(["auto", 0.2, 1.0])
    ),
    "logistic": st.builds(LogisticRegression, C=COSTS, class_weight=WEIGHTS),
}
EACH = [
    LINEAR,
    SVC(),
    SVC(kernel="poly", gamma="auto"),
    KNeighborsClassifier(),
    GaussianNB(),
    LinearDiscriminantAnalysis(),
    LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
    LogisticRegression(),
]


def simulate(samples, genes, classes, seed=0, signal=1.0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.r_[np.arange(classes).repeat(5), rng.integers(classes, size=samples - 5 * classes)])
    return rng.normal(size=(samples, genes)) + signal * rng.normal(size=(classes, genes))[y] / genes**0.25, y


def spoil(X, y, flaw):
    X, y = X.copy(), y.copy()
    if flaw == "duplicate samples":
        X[-8:], y[-6:] = X[:8], y[2:8]
    elif flaw == "constant gene":
        X = np.c_[X, np.full(len(X), 2.0)]
    elif flaw == "duplicate gene":
        X = np.c_[X, X[:, 0]]
    elif flaw == "unscaled":
        X = X * np.geomspace(3, 0.05, X.shape[1]) + 1
    elif flaw == "class of one":
        y[0] = y.max() + 1
    return X, y


FLAWS = ["none", "duplicate samples", "constant gene", "duplicate gene", "unscaled", "class of one"]


def last_step(estimator):
    return estimator[-1] if isinstance(estimator, Pipeline) else estimator


def rounding_decides(X, y, estimator, split, scoring):
    """Whether a test sample is within libsvm's tolerance of a boundary, or rounding left it a false free vector."""
    train, test = split
    model = clone(estimator)
    svm = last_step(model)
    if not isinstance(svm, SVC):
        return False
    svm.set_params(decision_function_shape="ovo")
    decisions = model.fit(X[train], y[train]).decision_function(X[test])
    gaps = np.diff(np.sort(decisions)) if scoring == "roc_auc" else np.abs(decisions)
    shares = np.abs(svm.dual_coef_) / np.repeat(svm.C * svm.class_weight_, svm.n_support_)
    from_bound = np.minimum(shares, np.abs(1 - shares))
    return gaps.min() < 0.01 or ((from_bound > 0) & (from_bound < 1e-12)).any()


def assert_agrees(X, y, estimator, cv, scoring="accuracy"):
    """Folds that rounding decides are set aside, and the others must give the same mean."""
    splits = list(cv.split(X, y))
    expected = cross_val_score(estimator, X, y, cv=splits, scoring=scoring)
    subset = [np.arange(X.shape[1])]
    if score_subsets(X, y, subset, estimator, splits, scoring)[0] != pytest.approx(expected.mean(), nan_ok=True):
        clear = np.array([not rounding_decides(X, y, estimator, split, scoring) for split in splits])
        if not clear.any():
            return False
        score = score_subsets(X, y, subset, estimator, [splits[fold] for fold in np.flatnonzero(clear)], scoring)
        assert score[0] == pytest.approx(expected[clear].mean())
    return True


@pytest.fixture
def compiled_only(monkeypatch):
    monkeypatch.setattr(GenericScorer, "__call__", lambda *_: pytest.fail("scored through scikit-learn"))


@pytest.mark.parametrize("family", FAMILIES)
@given(
    data=st.data(),
    seed=st.integers(0, 10**6),
    genes=st.sampled_from([4, 1, 2, 9, 35, 90]),
    classes=st.integers(2, 4),
    flaw=st.sampled_from(FLAWS),
    cv=SPLITTERS,
    scaled=st.booleans(),
)
def test_any_estimator_metric_and_flaw(family, data, seed, genes, classes, flaw, cv, scaled):
    X, y = spoil(*simulate(37, genes, classes, seed), flaw)
    estimator = data.draw(FAMILIES[family])
    metrics = LABEL_METRICS + ["f1", "roc_auc"] * bool(y.max() == 1)
    if not isinstance(estimator, SVC) and flaw != "class of one" and isinstance(cv, StratifiedKFold):
        metrics = metrics + PROBABILITY_METRICS
    estimator = make_pipeline(StandardScaler(), estimator) if scaled else estimator
    assume(assert_agrees(X, y, estimator, cv, data.draw(st.sampled_from(metrics))))


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("estimator", EACH, ids=repr)
@pytest.mark.parametrize("genes", [5, 70])
def test_each_kernel_does_the_work_itself(estimator, genes):
    X, y = simulate(45, genes, 3)
    assert assert_agrees(X, y, estimator, StratifiedKFold(3))
    assert assert_agrees(X, y == 1, make_pipeline(StandardScaler(), estimator), StratifiedKFold(3), "roc_auc")


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("scoring", [*LABEL_METRICS, *PROBABILITY_METRICS, "f1", "roc_auc"])
def test_each_metric_is_compiled(scoring):
    X, y = simulate(60, 3, 2 if scoring in {"f1", "roc_auc"} else 4)
    assert assert_agrees(X, y + 1, GaussianNB(), StratifiedKFold(3), scoring)


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize(
    "estimator", [LINEAR, SVC(kernel="linear", class_weight="balanced", C=0.2), SVC(gamma=0.3)], ids=repr
)
def test_leave_one_out_shortcuts(flaw, estimator):
    X, y = spoil(*simulate(24, 3, 2), flaw)
    assert assert_agrees(X, y, estimator, LeaveOneOut())


@pytest.mark.usefixtures("compiled_only")
def test_a_fold_with_no_free_vector_takes_the_middle_bias():
    X, y = simulate(30, 2, 2, signal=3)
    assert assert_agrees(X, y, SVC(kernel="linear", C=0.02), LeaveOneOut())


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("estimator", [SVC(gamma=0.5), LINEAR, KNeighborsClassifier()], ids=repr)
def test_many_free_vectors_and_many_samples(estimator):
    X, y = simulate(400, 500 if estimator is LINEAR else 40, 2, signal=0.3)
    assert assert_agrees(X / 2, y, estimator, StratifiedKFold(3))


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("estimator", [LINEAR, KNeighborsClassifier()], ids=repr)
def test_more_samples_than_the_row_cache_holds(estimator):
    X, y = simulate(3200, 33, 2)
    assert assert_agrees(X, y, estimator, KFold(3))


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("estimator", [LINEAR, SVC(class_weight="balanced"), SVC(gamma=2.0)], ids=repr)
def test_pairs_of_classes_that_are_a_small_part_of_the_samples(estimator):
    X, y = simulate(500, 4, 5)
    rows = np.random.default_rng(0).permutation(500)
    folds = np.r_[np.arange(100) // 10, np.full(400, -1)][rows]  # Small, so that few have a sample on a boundary.
    assert assert_agrees(X, y, estimator, PredefinedSplit(folds))


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("estimator", [SVC(C=3), SVC(kernel="poly", gamma="auto", class_weight="balanced")], ids=repr)
def test_smo_shrinks_to_the_vectors_in_doubt(estimator, classes):
    """Most support vectors are at their bounds, and too many are free for the active set."""
    X, y = simulate(500 * classes, 10, classes, signal=0.5)
    folds = np.r_[np.arange(80) // 20, np.full(len(y) - 80, -1)]
    assert assert_agrees(X, y, estimator, PredefinedSplit(folds), "roc_auc" if classes == 2 else "accuracy")


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("unit", [1e-25, 1.0, 1e9])
def test_neighbours_that_float32_cannot_tell_apart(unit, weights, scaled):
    X, y = simulate(120, 64, 3)
    clusters = np.random.default_rng(1).normal(scale=3000, size=(4, 64))[np.arange(120) % 4]
    estimator = KNeighborsClassifier(3, weights=weights)
    estimator = make_pipeline(StandardScaler(), estimator) if scaled else estimator
    assert assert_agrees((X + clusters) * unit, y, estimator, StratifiedKFold(3), "roc_auc_ovr")


@pytest.mark.parametrize("unit", [1e17, 1e50])
def test_neighbours_among_values_too_large_for_float32(unit):
    X, y = simulate(45, 64, 3)
    assert assert_agrees(X * unit, y, KNeighborsClassifier(), StratifiedKFold(3))


@pytest.mark.usefixtures("compiled_only")
def test_raw_intensities_end_at_the_hard_margin():
    """libsvm takes minutes on values this large. On separable data, scaling them is the same as raising C."""
    X, y = simulate(40, 12, 2, signal=2)
    expected = cross_val_score(SVC(kernel="linear", C=1e4), X, y, cv=5).mean()
    assert score_subsets(X * 5000 + 20000, y, [range(12)], cv=5)[0] == pytest.approx(expected)


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("unit", [3e3, 1e6, 1e12])
def test_raw_intensities_that_no_plane_separates(unit):
    X, y = simulate(60, 3, 2, signal=0.7)
    expected = cross_val_score(SVC(kernel="linear", C=300), X, y, cv=5).mean()
    assert score_subsets((X + 7) * unit, y, [range(3)], cv=5)[0] == pytest.approx(expected)


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_constant_genes_alone_predict_the_larger_class(kernel):
    assert score_subsets(np.full((30, 2), 3.3), np.arange(30) < 10, [[0], [0, 1]], SVC(kernel=kernel)) == pytest.approx(
        2 / 3
    )


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc"])
def test_tied_neighbours_fall_as_in_scikit_learn(scoring):
    X, y = simulate(60, 2, 2)
    assert assert_agrees(X.round(), y, KNeighborsClassifier(3), StratifiedKFold(3), scoring)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_an_unconverged_logistic_fit_is_scikit_learns():
    X, y = simulate(40, 6, 3)
    assert assert_agrees(X * 100 + 500, y, LogisticRegression(max_iter=8), StratifiedKFold(3), "roc_auc_ovr")


@pytest.fixture(scope="module", params=["colon", "srbct"])
def study(request, shared):
    table = pd.read_csv(shared / "data" / f"{request.param}.csv.gz", index_col=0)
    y, X = table.pop("class").to_numpy(str), table.to_numpy()
    return scale(X[:, np.argsort(-f_classif(X, y)[0])[:150]]), y


@pytest.mark.parametrize("estimator", EACH, ids=repr)
def test_real_studies(study, estimator):
    X, y = study
    for subset in np.random.default_rng(0).permutation(150)[:20].reshape(2, 10):
        assert assert_agrees(X[:, subset], y, estimator, StratifiedKFold(5), "balanced_accuracy")


@pytest.mark.usefixtures("compiled_only")
@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_the_subsets_that_a_hill_climb_returns(study, size):
    """A search seeks out any subset that a solver's flaw overrates."""
    X, y = study
    scorer = subset_scorer(X, y, LINEAR, list(LeaveOneOut().split(X)), "accuracy")
    best = np.arange(size)
    for place in [*range(size)] * 3:
        batch = np.tile(best, (151 - size, 1))
        batch[1:, place] = np.setdiff1d(np.arange(150), best)
        best = batch[scorer(batch, None).argmax()]
    assert assert_agrees(X[:, best], y, LINEAR, LeaveOneOut())


@pytest.mark.parametrize("classes", [2, 4])
def test_linear_weights(classes):
    X, y = simulate(40, 300, classes)
    subsets = np.full((3, 200), -1)
    subsets[0, :3], subsets[1], subsets[2, :40] = [7, 2, 299], np.arange(200), np.arange(100, 140)
    for subset, weights in zip(subsets, linear_weights(X, y, subsets, C=0.5), strict=True):
        coefficients = SVC(kernel="linear", C=0.5, tol=1e-6).fit(X[:, subset[subset >= 0]], y).coef_
        assert weights[subset >= 0] == pytest.approx(np.linalg.norm(coefficients, axis=0), abs=1e-4)
        assert not weights[subset < 0].any()


def test_linear_weights_of_huge_values():
    X, y = simulate(30, 50, 2)
    subsets = np.arange(50)[None]
    assert linear_weights(X * 1e7, y, subsets) * 1e7 == pytest.approx(linear_weights(X, y, subsets, C=1e3), abs=1e-3)
