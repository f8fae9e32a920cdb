"""Inputs that could give a confident, wrong answer."""

import numpy as np
import pandas as pd
import polars
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from metaframe import GeneSelector, MetaframeError, PanelClassifier, load_result, read, validate
from metaframe.data.dataset import Dataset
from support import named, quick, toy, write_study


@pytest.fixture
def deeper_in_one_class():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 15)
    means = rng.lognormal(4, 2, 1000) * (1 + 1.5 * y[:, None])
    return rng.negative_binomial(10, 10 / (10 + means)).astype(float), y


def test_depth_is_no_signal_in_filtered_or_fractional_counts(deeper_in_one_class):
    counts, y = deeper_in_one_class
    for X in (counts[:, counts.min(axis=0) >= 10], counts * np.where(np.arange(1000) % 2, 1, 0.937)):
        assert not validate(X, y, n_genes=5).signal
    assert "--counts yes" in validate(counts * 0.937, y, n_genes=5, repeats=0).notes[0]


def test_depth_comes_from_the_genes_that_training_had(deeper_in_one_class):
    X, y = named(deeper_in_one_class[0]), deeper_in_one_class[1]
    model = validate(X.iloc[:, :500], y, n_genes=3, repeats=0).model
    pd.testing.assert_frame_equal(model.predict(X), model.predict(X.iloc[:, :500]))


@pytest.mark.parametrize(("name", "numbers"), [("V1", np.arange(60) + 1), ("...1", np.arange(60) * 3)])
def test_row_numbers_are_no_gene(tmp_path, name, numbers):
    X, y = toy()
    assert name not in read(write_study(tmp_path / "study.csv", X, np.sort(y), **{name: numbers})).X


@pytest.mark.parametrize("name", ["prostate", "colon", "leukemia"])
def test_logged_values_are_refused_by_a_model_of_raw_ones(shared, name):
    data = read(shared / "data" / f"{name}.csv.gz")
    model = validate(data, n_genes=5, repeats=0).model
    assert (model.predict(data.X).predicted == data.y).mean() > 0.85
    with pytest.raises(MetaframeError, match="another scale"):
        model.predict(np.log2(data.X.clip(1)))


def test_one_odd_sample_among_many_gets_a_note():
    X, y = toy()
    model = validate(X, y, n_genes=3, repeats=0).model
    X[4] *= 100
    assert model.predict(X).attrs["notes"][0].endswith("scale: 4.")


def test_labelled_inputs_are_matched_by_id_or_refused():
    X, y = toy()
    labels = pd.Series(y, named(X).index).sample(frac=1, random_state=0)
    assert sorted(validate(named(X), labels.to_frame(), n_genes=3, repeats=0).genes) == ["g0", "g1", "g2"]
    with pytest.raises(MetaframeError, match="S0, s0"):
        validate(named(X), labels.rename({"s0": "S0"}))


@pytest.mark.parametrize(
    "estimator",
    [LogisticRegression(class_weight={1: 100}), FixedThresholdClassifier(LogisticRegression(), threshold=0.05)],
)
def test_estimators_and_scorers_see_the_users_labels(estimator):
    X, y = toy(genes=2)
    X, y = scale(X), y + 1
    fitted = PanelClassifier(quick("ga"), 2, estimator, 3, "recall").fit(X, y)
    assert fitted.search_score_ == pytest.approx(cross_val_score(estimator, X, y, cv=3, scoring="recall").mean())
    assert fitted.predict(X).tolist() == estimator.fit(X, y).predict(X).tolist()


def test_f1_takes_the_later_text_label_for_the_positive_one():
    X, y = toy()
    by_name, by_code = (
        GeneSelector(quick("ga"), 2, scoring="f1").fit(X, each) for each in (np.array(["a", "b"])[y], y)
    )
    assert by_name.search_score_ == by_code.search_score_


def test_a_one_against_one_shape_predicts_as_well():
    X, y = toy(classes=4)
    assert PanelClassifier("f-test", 3, SVC(decision_function_shape="ovo")).fit(X, y).score(X, y) > 0.85


def test_a_users_classifier_is_saved_or_the_user_is_warned(tmp_path):
    X, y = toy()
    options = {"recipe": quick("ga"), "n_genes": 3, "cv": KFold(2), "repeats": 1, "folds": 2}
    plain = validate(X, y, estimator=SVC(C=0.1), **options)
    plain.save(tmp_path / "plain")
    pd.testing.assert_frame_equal(load_result(tmp_path / "plain").model.predict(X), plain.model.predict(X))
    with pytest.warns(UserWarning, match="cannot be stored"):
        validate(X, y, estimator=make_pipeline(PCA(2), LogisticRegression()), **options).save(tmp_path / "piped")
    with pytest.raises(MetaframeError, match="Python object"):
        load_result(tmp_path / "piped").model.predict(X)


def test_classes_that_are_replicates_of_one_sample_are_tested_with_a_caution():
    rng, y = np.random.default_rng(0), np.arange(18) // 3
    result = validate(rng.normal(size=(6, 500))[y] + 0.1 * rng.normal(size=(18, 500)), y, n_genes=5)
    assert "only of more replicates" in result.notes[0]


@pytest.mark.parametrize("recipe", [None, quick("gbc"), quick("ga"), quick("eda-svm")])
@pytest.mark.parametrize("others", [2, 15])
def test_a_class_of_two_can_be_validated_but_proves_nothing(recipe, others):
    y = np.repeat([0, 1], [2, others])
    result = validate(np.random.default_rng(0).normal(size=(len(y), 15)) + 3 * y[:, None], y, recipe=recipe, n_genes=3)
    assert result.held_out.folds == 2
    assert "too few samples" in result.verdict[0]


def test_a_sample_with_no_values_is_refused():
    X, y = toy()
    X[3] = np.nan
    with pytest.raises(MetaframeError, match="s3"):
        validate(named(X), y)


def test_row_numbers_in_two_orders_are_refused():
    X, y = toy()
    with pytest.raises(MetaframeError, match=r"y\.loc\[X\.index\]"):
        validate(pd.DataFrame(X).sample(frac=1, random_state=0), pd.Series(y))


def test_a_label_left_in_the_table_is_refused():
    X, y = toy()
    with pytest.raises(MetaframeError, match=r"label in numbers.*: sick"):
        validate(named(X).assign(sick=y), y)


def test_the_model_takes_the_tables_that_validate_does():
    X, y = toy()
    model = validate(table := polars.from_pandas(named(X)), y, n_genes=3, repeats=0).model
    expected = model.predict(named(X)).predicted.tolist()
    assert model.predict(table).predicted.tolist() == expected
    assert model.predict(Dataset(named(X), None)).predicted.tolist() == expected
