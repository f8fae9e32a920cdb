import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metaframe import PanelClassifier, read, simulate
from support import named, toy, write_study


def predictions(command, table, *words, **options):
    table.to_csv("new.csv", index_label="sample")
    printed = command("predict", "run", "new.csv", *words, **options)
    return printed.err if options else pd.read_csv(io.StringIO(printed.out), index_col=0)


@pytest.mark.parametrize("recipe", ["default", "f-test"])
def test_golubs_training_set_predicts_his_test_set_as_the_estimator_does(command, shared, recipe):
    data = read(shared / "data" / "leukemia.csv.gz")
    X, y = data.X.sort_index(), data.y.sort_index()
    X[:38].assign(**{"class": y[:38]}).to_csv("train.csv", index_label="sample")
    command("select", "train.csv", "--recipe", recipe, "--no-validate", "--out", "run")
    table, fitted = predictions(command, X[38:]), PanelClassifier(recipe).fit(X[:38], y[:38])
    assert table.index[[0, -1]].tolist() == ["P39", "P72"]
    assert table.predicted.tolist() == fitted.predict(X[38:]).tolist()
    np.testing.assert_allclose(table.iloc[:, 1:], fitted.predict_proba(X[38:]), atol=1e-9)


@pytest.fixture
def trained(command):
    """A run on log-scale values, and new samples."""
    data = simulate(100, 300)
    data.X[:70].assign(**{"class": data.y}).to_csv("train.csv", index_label="sample")
    printed = command("select", "train.csv", "--genes", 4, "--no-validate", "--out", "run", "--json")
    return data.X[70:], json.loads(printed.out)["genes"]


def test_genes_are_matched_by_name_even_for_one_sample(command, trained):
    X, genes = trained
    whole = predictions(command, X)
    for table in (X.iloc[:1, ::-1], X[genes][:1], X[:1].T):
        pd.testing.assert_frame_equal(predictions(command, table), whole[:1])


def test_letter_case_and_punctuation_of_gene_names_do_not_matter(command):
    (X, y), (new_X, _) = toy(), toy(seed=1)
    training, new = (named(values).add_prefix("HLA-") for values in (X, new_X))
    training.assign(**{"class": y}).to_csv("train.csv", index_label="sample")
    command("select", "train.csv", "--genes", 3, "--no-validate", "--out", "run")
    pd.testing.assert_frame_equal(predictions(command, named(new_X).add_prefix("hla.")), predictions(command, new))


def test_repeated_gene_ids_must_be_as_in_training(command):
    X, y = toy()
    table = named(X).rename(columns={"g9": "g0"})
    table.assign(**{"class": y}).to_csv("train.csv", index_label="sample")
    command("select", "train.csv", "--genes", 3, "--no-validate", "--out", "run")
    assert (predictions(command, table).predicted == y).mean() > 0.85
    assert "'g0' is repeated" in predictions(command, table.iloc[:, ::-1], status=2)
    assert "'g0' occurs 1 time(s) here and 2" in predictions(command, table.iloc[:, 1:], status=2)
    assert "'g1' occurs 2 time(s) here and 1" in predictions(command, table.rename(columns={"g8": "g1"}), status=2)


def test_a_missing_gene_or_another_scale_is_refused(command, trained):
    X, genes = trained
    assert genes[1] in predictions(command, X.drop(columns=genes[1]), status=2)
    for table in (2**X, 2 ** X[genes][:1], X - X.mean(), X * np.log10(2)):
        assert "another scale" in predictions(command, table, status=2)
    assert len(predictions(command, 2**X, "--any-scale")) == 30


def test_a_batch_effect_is_refused_and_a_few_shifted_samples_are_named(command, trained):
    X, _ = trained
    shifted = X + X.std()
    assert "batch effect" in predictions(command, shifted, status=2)
    assert len(predictions(command, shifted, "--any-scale")) == 30
    message = predictions(command, pd.concat([shifted[:1], X[1:]]), status=0)
    assert f"training data's scale: {X.index[0]}." in message


def test_a_rare_class_that_lies_apart_is_no_batch_effect(command):
    X, y = toy(70)[0], np.arange(70) >= 60
    X[y] += 1
    command("select", write_study("rare.csv", X[:64], y[:64]), "--genes", 3, "--no-validate", "--out", "run")
    assert len(predictions(command, named(X)[64:])) == 6


def test_a_model_of_constant_genes_is_saved(command):
    X, y = toy(20, 10)
    command("select", write_study("flat.csv", X * 0 + 1.5, y), "--genes", 2, "--no-validate", "--out", "run")
    assert len(predictions(command, named(X * 0 + 1.5))) == 20


def test_counts_are_normalised_for_depth_in_select_and_in_predict(command):
    rng, (X, y) = np.random.default_rng(0), toy(genes=2000)
    counts = named(rng.poisson(np.exp(0.5 * X + np.r_[5, 5, 5, rng.normal(2, 3, 1997)]) * rng.uniform(0.5, 2, (60, 1))))
    text = command("select", write_study("counts.csv", counts, y), "--genes", 3, "--no-validate", "--out", "run").out
    assert "log counts per million" in text
    usual, deeper = predictions(command, counts[:5]), predictions(command, counts[:5] * 10)
    np.testing.assert_allclose(deeper.iloc[:, 1:], usual.iloc[:, 1:], atol=0.02)
    assert "whole count table" in predictions(command, counts.iloc[:5, :50], status=2)
    assert "another scale" in predictions(command, np.log1p(counts[:5]), status=2)


@pytest.mark.parametrize(
    ("damage", "message"), [('{"format": 99}', "upgrade"), ('{"format": 1}', "damaged"), ("", "damaged")]
)
def test_a_model_that_cannot_be_opened_is_explained(command, trained, damage, message):
    Path("run/model.json").write_text(damage)
    assert message in predictions(command, trained[0], status=2)
