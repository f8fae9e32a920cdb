"""Rows about the samples that stand above their ids."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from metaframe import read
from metaframe.errors import MetaframeError

IDS, CLASSES, PATIENTS = [f"S{n}" for n in range(12)], list("aaaaaabbbbbb"), [f"P{n // 2}" for n in range(12)]
VALUES = np.random.default_rng(0).normal(8, 1, (15, 12)).round(2)
GENES = [f"G{n}x" for n in range(15)]


def merged(cells):
    return [cell if cell != before else "" for before, cell in pairwise(["", *cells])]


def saved(path, *head, margin=0):
    rows = pd.DataFrame([*head, *([gene, *values] for gene, values in zip(GENES, VALUES, strict=True))])
    rows = rows.reindex(columns=range(-margin, 13))
    (rows.to_csv if path.suffix == ".csv" else rows.to_excel)(path, header=False, index=False)
    return path


@pytest.mark.parametrize(("name", "margin"), [("t.csv", 0), ("t.xlsx", 0), ("t.xlsx", 2)])
@pytest.mark.parametrize(
    "head",
    [
        [["class", *CLASSES], ["patient", *PATIENTS], ["gene", *IDS]],
        [["patient", *PATIENTS], ["Group", *CLASSES], ["", *IDS]],
        [["patient", *PATIENTS], ["gene", *IDS], ["class", *CLASSES]],
        [["Donor", *PATIENTS], ["", *CLASSES], ["ID", *IDS]],
        [["ER", *CLASSES], ["age", *range(50, 62)], ["patient", *PATIENTS], ["ID", *IDS]],
        [["My study", *[""] * 12], ["class", *CLASSES], ["patient", *merged(PATIENTS)], ["gene", *IDS]],
        [["", *CLASSES], ["patient", *PATIENTS], ["miRNA", *IDS]],
        [["age", *range(50, 62)], ["class", *CLASSES], ["RIN", *VALUES[0]], ["patient", *PATIENTS], ["gene", *IDS]],
        [["class", *CLASSES], ["patient", *PATIENTS], ["name", *IDS], ["gene", *[""] * 12]],
        [["Class", "1=a", "0=b", *[""] * 10], ["gene", *IDS], ["diagnosis", *CLASSES], ["patient", *PATIENTS]],
    ],
)
def test_rows_above_the_ids_give_classes_and_groups(tmp_path, name, margin, head):
    data = read(saved(tmp_path / name, *head, margin=margin))
    assert data.X.equals(pd.DataFrame(VALUES.T, IDS, GENES))
    assert data.y.tolist() == CLASSES and data.groups.tolist() == PATIENTS


@pytest.mark.parametrize(("classes", "margin"), [(CLASSES, 0), (list("000000111111"), 2)])
def test_classes_may_stand_in_place_of_the_ids(tmp_path, classes, margin):
    data = read(saved(tmp_path / "t.csv", ["class", *classes], ["patient", *PATIENTS], margin=margin))
    assert np.array_equal(data.X, VALUES.T) and data.X.columns.tolist() == GENES
    assert data.y.tolist() == classes and data.groups.tolist() == PATIENTS


def test_a_gap_among_repeated_classes_is_no_merged_cell(tmp_path):
    data = read(saved(tmp_path / "t.csv", ["class", *"ab" * 5, "", "b"], ["gene", *IDS]))
    assert "S10" not in data.X.index and len(data.X) == 11


@pytest.mark.parametrize("corner", ["sample", "patient"])
def test_headings_over_genes_are_skipped(tmp_path, corner):
    path = tmp_path / "t.csv"
    table = pd.DataFrame(VALUES.T, IDS, GENES).assign(kind=CLASSES).to_csv(index_label=corner)
    path.write_text(",".join(["pathway", *"xxxxxxxxyyyyyyy", ""]) + "\n" + table)
    data = read(path)
    assert data.X.equals(pd.DataFrame(VALUES.T, IDS, GENES)) and data.y.tolist() == CLASSES


@pytest.mark.parametrize("name", ["t.xlsx", "t.ods"])
def test_merged_headings_are_not_the_names_of_genes(tmp_path, name):
    clinical = pd.DataFrame({"Group": CLASSES, "Age": range(12)}, IDS)
    table = pd.concat({"Clinical": clinical, "Expression": pd.DataFrame(VALUES.T, IDS, GENES)}, axis=1)
    table.rename_axis(columns=[None, "ID"]).to_excel(tmp_path / name)
    data = read(tmp_path / name)
    assert data.X.equals(pd.DataFrame(VALUES.T, IDS, GENES)) and data.y.tolist() == CLASSES


def test_classes_over_a_header_that_says_samples_are_ambiguous(tmp_path):
    path = saved(tmp_path / "t.csv", ["Class", *CLASSES], ["Sample", *IDS])
    with pytest.raises(MetaframeError, match="--samples-in"):
        read(path)
    assert read(path, samples_in="columns").y.tolist() == CLASSES


def test_repeated_genes_beside_a_class_column_are_no_classes(tmp_path):
    path = tmp_path / "t.csv"
    pd.DataFrame(VALUES.T, CLASSES, ["TP53", "MYC", "EGFR"] * 5).to_csv(path, index_label="class")
    data = read(path)
    assert np.array_equal(data.X, VALUES.T) and data.y.tolist() == CLASSES
