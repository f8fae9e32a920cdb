"""Which samples stay in one fold when the user says nothing."""

import numpy as np
import pandas as pd
import pytest

from metaframe import read
from small_tables import noted, table


@pytest.mark.parametrize(
    "title",
    [
        "patient",
        "Donor ID",
        "id",
        "patient code",
        "_PATIENT",
        "USUBJID",
        "patient id:ch1",
        "Characteristics[individual]",
    ],
)
def test_repeated_patients_are_groups_by_default(file, title):
    path = file(table(**{title: np.arange(16) // 2}, type=list("aabb") * 4))
    data = read(path, target="type")
    assert data.groups.tolist() == [str(n // 2) for n in range(16)] and noted(data, title, "--groups none")
    assert read(path, target="type", groups="none").groups is None


def test_a_patient_column_is_not_taken_for_the_class(file):
    assert set(read(file(table(patient=np.arange(8) // 2, type=list("ab") * 4))).y) == {"a", "b"}


def test_repeated_sample_ids_are_groups(file):
    data = read(file("gene,a,a,b,c,d\nclass,x,x,x,y,y\ng1,1.5,2.5,3.5,4.5,1\ng2,5,6,7,8.5,2\n"))
    assert data.groups.to_dict() == {"a": "a", "a__2": "a", "b": "b", "c": "c", "d": "d"}


def test_the_widest_groups_are_taken(file):
    path = file(table(mouse=np.arange(16) // 2, donor=np.arange(16) // 4, type=list("ab") * 8))
    assert read(path, target="type").groups.nunique() == 4


@pytest.mark.parametrize(("donors", "target"), [(np.arange(12), "type"), (np.arange(12) // 3, "donor")])
def test_donors_that_never_repeat_or_are_the_class_make_no_groups(file, donors, target):
    assert read(file(table(donor=donors, type=list("ab") * 6)), target=target).groups is None


@pytest.mark.parametrize("other", ["array", "specimen", "sample_no", "id"])
def test_a_patient_column_comes_before_others_that_repeat_more(file, other):
    path = file(table(patient=np.arange(48) // 4, **{other: np.arange(48) % 6}, type=np.repeat(["a", "b"], 24)))
    assert read(path, target="type").groups.tolist() == [str(n // 4) for n in range(48)]


@pytest.mark.parametrize("form", ["P{0}_rep{1}", "TCGA-AB-10{0:02}-0{1}A", "GTEX-1{0}F-0{1}26", "P{0}{2}"])
def test_patients_are_found_in_sample_ids(file, form):
    ids = [form.format(n // 3, n % 3 + 1, ["", ".1", ".2"][n % 3]) for n in range(30)]
    groups = read(file(table(sample=ids, type=np.repeat(["a", "b"], 15)))).groups
    assert groups.factorize()[0].tolist() == [n // 3 for n in range(30)]


@pytest.mark.parametrize("word", ["unknown", "-", "healthy", "NA", ""])
def test_a_placeholder_is_no_patient(file, word):
    path = file(table(patient=[f"P{n // 2}" for n in range(10)] + [word] * 6, type=list("a" * 10 + "b" * 6)))
    assert read(path, target="type").groups.nunique() == 5 + 6


def test_a_few_numbered_mice_are_groups_and_a_flag_is_not(file):
    kinds = list("ab") * 12
    assert read(file(table(mouse=np.arange(24) // 8 + 1, type=kinds)), target="type").groups.nunique() == 3
    assert read(file(table(case=np.arange(24) // 12, type=kinds)), target="type").groups is None


@pytest.mark.parametrize("ending", ["", "_rep{}"])
def test_conditions_in_the_ids_are_no_groups(file, ending):
    ids = [f"{kind}_day{day}{ending.format(n)}" for kind in ("WT", "KO") for day in (0, 7) for n in range(6)]
    rows = [["gene", *ids], *([f"g{gene}", *np.random.default_rng(gene).random(24)] for gene in range(3))]
    assert read(file("\n".join(",".join(map(str, row)) for row in rows)), label_pattern="WT|KO").groups is None


def test_initials_among_numbered_patients_are_patients(file):
    patients = np.repeat(["AB", "CD", "EF", *(f"P{n}" for n in range(7))], 2)
    assert read(file(table(patient=patients, type=list("ab") * 10)), target="type").groups.nunique() == 10


def test_the_cells_of_a_few_specimens_are_groups(file):
    path = file(
        table(barcode=[f"c{n}" for n in range(40)], sample=np.repeat(list("ABCD"), 10), type=np.repeat(["a", "b"], 20))
    )
    assert read(path, target="type", id_column="barcode").groups.nunique() == 4


def study(patients):
    frame = pd.DataFrame(np.random.default_rng(0).random((12, 3)), columns=["g1", "g2", "g3"])
    return frame.assign(**{"class": np.repeat(["a", "b"], 6), "patient": patients, "sample": list("ABCDEFGHIJKL")})


@pytest.mark.parametrize("name", ["t.xlsx", "t.ods"])
def test_merged_cells_count_for_each_sample(tmp_path, name):
    frame = study([f"P{n // 2}" for n in range(12)])
    frame.set_index(["class", "patient", "sample"]).to_excel(tmp_path / name, merge_cells=True)
    data = read(tmp_path / name)
    assert data.y.tolist() == frame["class"].tolist() and data.groups.tolist() == frame.patient.tolist()


def test_a_patient_written_once_covers_the_gap_after_it(tmp_path):
    frame = study(["" if n % 2 else f"P{n // 2}" for n in range(12)]).set_index("sample")
    frame.to_csv(tmp_path / "t.csv")
    frame.iloc[::-1, :-2].to_csv(tmp_path / "values.csv")
    frame.iloc[:, -2:].to_csv(tmp_path / "sheet.csv")
    for data in (read(tmp_path / "t.csv"), read(tmp_path / "values.csv", tmp_path / "sheet.csv")):
        assert data.groups.sort_index().tolist() == [f"P{n // 2}" for n in range(12)]


def test_a_few_unknown_patients_are_not_filled_in(tmp_path):
    study(["" if n in (3, 4, 9) else f"P{n}" for n in range(12)]).to_csv(tmp_path / "t.csv", index=False)
    assert read(tmp_path / "t.csv").groups is None


def test_long_patient_numbers_stay_distinct(tmp_path):
    study(10**17 + np.arange(12) // 2).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").groups.nunique() == 6
