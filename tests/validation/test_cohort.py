"""A test cohort's figures come from its own labels, and from samples that training knew nothing of."""

import json

import numpy as np
import pandas as pd

from metaframe import read, validate
from support import named, toy, write_study

QUICK = ["--genes", 3, "--no-validate", "--json"]


def test_the_cohort_never_takes_the_training_labels_by_position(command):
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    named(X).to_csv("train.csv", index_label="sample")
    pd.DataFrame({"class": [f"c{label}" for label in y]}).to_csv("labels.csv", index=False)
    words = ["select", "train.csv", "--labels", "labels.csv", *QUICK, "--test"]
    result = json.loads(command(*words, write_study("test.csv", new_X[::-1], new_y[::-1])).out)
    assert result["test"]["accuracy"] > 0.85
    assert "--test-labels" in command(*words, "train.csv", status=2).err
    assert "Too little of it is independent" in command(*words, write_study("copy.csv", X, y)).out


def test_the_cohort_never_takes_the_labels_of_training_samples_with_its_ids(command):
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    named(X).to_csv("train.csv", index_label="sample")
    pd.Series([f"c{label}" for label in y], named(X).index, name="class").to_csv("labels.csv", index_label="sample")
    cohort = write_study("test.csv", new_X[::-1], new_y[::-1])
    printed = command("select", "train.csv", "--labels", "labels.csv", *QUICK, "--test", cohort)
    assert json.loads(printed.out)["test"]["accuracy"] > 0.85


def test_copies_of_training_samples_are_left_out():
    X, y = toy()
    whole, new = (validate(X[:40], y[:40], n_genes=3, repeats=0, test=(X[at:], y[at:])) for at in (0, 40))
    assert whole.test == new.test and "near copies of training samples" in whole.notes[-1]


def test_samples_of_training_patients_are_left_out(tmp_path):
    def study(seed, first_patient, rows=slice(None)):
        X, y = toy(seed=seed)
        table = named(X).assign(**{"class": y, "patient": [f"P{first_patient + n}" for n in range(len(y))]})
        table[rows].to_csv(tmp_path / "study.csv", index_label="sample")
        return read(tmp_path / "study.csv")

    cohorts = study(1, 40), study(1, 40, slice(20, None))
    whole, new = (validate(study(0, 0), n_genes=3, repeats=0, test=cohort) for cohort in cohorts)
    assert whole.test == new.test and "their patients are in the training data" in whole.notes[-1]


def test_a_cohort_may_spell_classes_otherwise_or_lack_a_merged_one(command):
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    stages = np.where(y, np.resize(["Early", "Early", "Late", "Late"], len(y)), "Normal")
    named(X).assign(**{"class": stages}).to_csv("train.csv", index_label="sample")
    named(new_X).assign(**{"class": np.where(new_y, "early", "normal")}).to_csv("test.csv", index_label="sample")
    merging = ["--class", "early=tumour", "--class", "late=tumour", "--class", "normal"]
    printed = command("select", "train.csv", *merging, *QUICK, "--test", "test.csv")
    assert json.loads(printed.out)["test"]["accuracy"] > 0.85


def test_groups_from_python_and_from_replicate_ids_are_left_out(tmp_path):
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    patients = np.array([f"P{n // 4}-{n % 2}" for n in range(len(y))])
    result = validate(X, y, patients, n_genes=3, repeats=0, test=(new_X, new_y, np.char.lower(patients)))
    assert result.test is None and "their patients" in result.notes[-1]

    def study(X, y, ids):
        named(X).assign(**{"class": y}).set_axis(ids).to_csv(tmp_path / "study.csv", index_label="sample")
        return read(tmp_path / "study.csv")

    training = study(X, y, [f"{patient}_rep{n // 2 % 2}" for n, patient in enumerate(patients)])
    cohort = study(new_X[:2], new_y[:2], [f"{patient}_rep3" for patient in patients[:2]])
    assert "their patients" in validate(training, n_genes=3, repeats=0, test=cohort).notes[-1]


def test_a_cohort_with_a_batch_effect_is_scored_as_it_is():
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    plain, shifted = (validate(X, y, n_genes=3, repeats=0, test=(new_X + shift, new_y)) for shift in (0, 1.2))
    assert shifted.test.accuracy < plain.test.accuracy - 0.1
    assert "batch effect" in shifted.notes[-1] and "batch effect" not in str(plain.notes)


def test_labels_as_floats_are_the_same_classes():
    (X, y), (new_X, new_y) = toy(), toy(seed=1)
    assert validate(X, y, n_genes=3, repeats=0, test=(new_X, new_y.astype(float))).test.accuracy > 0.85
