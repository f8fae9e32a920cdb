import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import rankdata
from sklearn.feature_selection import f_classif

from metaframe import MetaframeError, mrmr
from metaframe.information.relevance import States, top
from metaframe.information.selection import select
from metaframe.kernels.bits import exact_logs


def three_states(X, threshold=0.5):
    z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    return (z > -threshold).astype(int) + (z > threshold)


def information(states, other):
    """Each column's mutual information with `other`, from the table of joint frequencies."""
    joint = np.einsum("iga,ib->gab", np.eye(states.max() + 1)[states], np.eye(other.max() + 1)[other]) / len(other)
    expected = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True)
    return (joint * np.log(np.divide(joint, expected, out=np.ones_like(joint), where=joint > 0))).sum(axis=(1, 2))


def merits(criterion, X, states, y, chosen):
    """Every gene's criterion, as the textbooks define it, before each of the choices."""
    relevance = f_classif(X, y)[0] if criterion == "f-correlation" else information(states, y)
    terms = []
    yield relevance
    for gene in chosen[:-1]:
        if criterion == "f-correlation":
            terms.append(np.abs(np.corrcoef(X.T)[gene]))
        elif criterion in ("jmi", "cmim"):
            pair = information(3 * states + states[:, [gene]], y)
            terms.append(pair if criterion == "jmi" else pair - relevance[gene])
        elif criterion != "mim":
            terms.append(information(states, states[:, gene]))
        yield {
            "mim": lambda: relevance,
            "difference": lambda: relevance - np.mean(terms, axis=0),
            "jmi": lambda: np.sum(terms, axis=0),
            "cmim": lambda: np.min([relevance, *terms], axis=0),
        }.get(criterion, lambda: relevance / np.maximum(np.mean(terms, axis=0), 0.001))()


def study(samples=40, genes=30, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(samples) % classes)
    return rng.normal(size=(samples, genes)) + y[:, None] * rng.exponential(0.4, genes), y


@pytest.mark.parametrize("criterion", ["difference", "quotient", "f-correlation", "jmi", "cmim"])
@given(
    samples=st.sampled_from([6, 21, 63, 64, 65, 130]),
    genes=st.sampled_from([2, 9, 64, 65, 300]),
    classes=st.integers(2, 4),
    kept=st.integers(0, 2),
    cuts=st.sampled_from([("deviation", 0.5), ("deviation", 1.0), ("deviation", 0.0), ("tertiles", 0.5)]),
    seed=st.integers(0, 999),
)
def test_each_choice_is_the_earliest_best_gene(criterion, samples, genes, classes, kept, cuts, seed):
    X, y = study(samples, genes, classes, seed)
    thirds = (3 * (rankdata(X, axis=0) - 0.5) / samples).astype(int)
    states = three_states(X, cuts[1]) if cuts[0] == "deviation" else thirds
    chosen = select(X, y, min(genes, 12), criterion, *cuts, kept)
    assert len(chosen) == min(genes, 12)
    assert list(chosen[:kept]) == list(range(kept))
    for step, merit in enumerate(merits(criterion, X, states, y, chosen)):
        if step >= kept:
            merit = np.where(np.isin(np.arange(genes), chosen[:step]), -np.inf, merit)
            assert chosen[step] == np.isclose(merit, merit.max(), rtol=1e-11, atol=1e-12).argmax()


@pytest.mark.parametrize("name", ["colon", "leukemia", "srbct"])
def test_agrees_with_praznik_apart_from_exact_ties(shared, name):
    frame = pd.read_csv(shared / "data" / f"{name}.csv.gz", index_col=0)
    y, X = pd.factorize(frame.pop("class"))[0], np.array(frame, dtype=float, order="C")
    reference = pd.read_csv(shared / "reference" / "praznik.csv").query("data == @name")
    for method, criterion in {"MIM": "mim", "MRMR": "difference", "JMI": "jmi", "CMIM": "cmim"}.items():
        theirs, scores = (reference.loc[reference.method == method, key].to_numpy() for key in ("column", "score"))
        if method == "MIM":
            relevance = States.of(X, y, "deviation", 0.5).relevance
            assert relevance[top(relevance, 20)] / len(y) == pytest.approx(scores, abs=1e-8)
            continue
        ours = mrmr(frame, y, 20) if method == "MRMR" else select(X, y, 20, criterion, "deviation", 0.5)
        if (ours != theirs).any():
            step = (ours != theirs).argmax()
            *_, merit = merits(criterion, X, three_states(X), y, theirs[: step + 1])
            assert merit[ours[step]] == pytest.approx(merit[theirs[step]], abs=1e-12)
            # With praznik's side of the tie taken as given, the rest must follow.
            order = np.concatenate((theirs[: step + 1], np.delete(np.arange(X.shape[1]), theirs[: step + 1])))
            ours = order[select(X.take(order, axis=1), y, 20, criterion, "deviation", 0.5, int(step) + 1)]
        assert list(ours) == list(theirs)


@given(st.integers(1, 70), st.integers(1, 70))
def test_logarithms_add_exactly(a, b):
    logs = exact_logs(4900)
    assert logs[a * b] == logs[a] + logs[b] == pytest.approx(np.log(a * b), abs=1e-8)


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


@pytest.mark.parametrize("variant", ["difference", "f-correlation"])
def test_any_kind_of_table_and_labels(variant):
    X, y = study()
    X = (X * 100).round()
    expected = list(mrmr(X, y, 8, variant=variant))
    kinds = pd.DataFrame, sparse.csr_array, sparse.csc_matrix, np.float32, np.int32, np.asfortranarray, read_only
    for table in [X.tolist(), X + 1e9, *(kind(X) for kind in kinds)]:
        assert list(mrmr(table, y, 8, variant=variant)) == expected
    words = np.array(["tumour", "normal"])[y]
    for labels in (words, list(words), pd.Categorical(words), 2.0 * y - 1, y == 1, pd.DataFrame(y)):
        assert list(mrmr(X, labels, 8, variant=variant)) == expected


X, y = study(6, 4)


def holding(value):
    spoilt = X.astype(object)
    spoilt[2, 3] = value
    return spoilt


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n_genes": 5}, "4 genes that X has, not 5"),
        ({"n_genes": 0}, "from 1"),
        ({"n_genes": 2.5}, "whole number"),
        ({"X": holding(np.nan)}, "row 2, column 3. Impute"),
        ({"X": holding(-np.inf)}, "-inf at row 2, column 3"),
        ({"X": holding(1e200)}, "rescale"),
        ({"X": holding("high")}, "numbers only"),
        ({"X": X + 1j}, "complex"),
        ({"X": X[0]}, "samples × genes"),
        ({"y": y[:5]}, "each of the 6 samples"),
        ({"y": None}, "each of the 6 samples"),
        ({"y": ["a"] * 6}, "one class"),
        ({"y": ["a", "b", np.nan, "a", "b", "a"]}, "no label at row 2"),
        ({"y": X[:, 0]}, "continuous"),
        ({"variant": "quotent"}, "Did you mean 'quotient'"),
        ({"discretisation": "bins"}, "tertiles"),
        ({"threshold": -1}, "threshold must be"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(MetaframeError, match=message):
        mrmr(**{"X": X, "y": y, "n_genes": 2} | change)
