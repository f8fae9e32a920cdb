"""Each real file gives the reading that its folder's README states."""

import numpy as np
import pandas as pd
import pytest

from metaframe import MetaframeError, read
from metaframe.data.copies import near_copies
from metaframe.data.counts import looks_like_counts

GOLUB = {"labels": "all_aml_test.cls"}, (35, 300), {"ALL": 21, "AML": 14}, ("ALL 4466 Norel", "AFFX-BioB-M_at", -248)
READINGS = {
    "GSE14520-GPL571_series_matrix.txt.gz": (
        {},
        (43, 300),
        {
            "Liver Tumor Tissue": 22,
            "Liver Non-Tumor Tissue": 19,
            "Liver tissue of six healthy donors": 1,
            "Liver tissue of six healthy liver donors": 1,
        },
        ("GSM362949", "1053_at", 4.467),
    ),
    "GSE4107_series_matrix.txt.gz": (
        {"label_pattern": "healthy control|patient's mucosa"},
        (22, 300),
        {"patient's mucosa": 12, "healthy control": 10},
        ("GSM93921", "1053_at", 216.7),
    ),
    "all_aml_test.gct": GOLUB,
    "all_aml_test.res": GOLUB,
    "Lymphoma.arff": ({}, (66, 300), {"DLBCL": 46, "CLL": 11, "FL": 9}, ("3", "GENE1836X", -0.63)),
    "Colon.arff": ({}, (62, 300), {"Tumor": 40, "Normal": 22}, ("3", "R39465", 6970.3613)),
    "DLBCL.tab": ({}, (77, 300), {"DLBCL": 58, "FL": 19}, ("3", "AB000114_at", 91)),
    "prostata.tab": ({}, (102, 300), {"tumor": 52, "normal": 50}, ("3", "31308_at", -19)),
    "colon.mat": ({}, (62, 2000), {"-1": 40, "1": 22}, ("3", "gene2", 2)),
    "data_set_ALL_AML_train.csv": (
        {"labels": "actual.csv"},
        (38, 300),
        {"ALL": 27, "AML": 11},
        ("3", "AFFX-BioB-M_at", -49),
    ),
    "data_set_ALL_AML_independent.csv": (
        {"labels": "actual.csv"},
        (34, 300),
        {"ALL": 20, "AML": 14},
        ("42", "AFFX-BioB-M_at", -153),
    ),
    "counts.rpkm": (
        {"labels": "mouse_exp_design.csv", "target": "genotype"},
        (12, 300),
        {"Wt": 6, "KO": 6},
        ("sample7", "ENSMUSG00000000001", 2.61161),
    ),
    "exprsData.txt": (
        {"labels": "pData.txt", "target": "type"},
        (26, 500),
        {"Case": 15, "Control": 11},
        ("C", "AFFX-MurIL10_at", 77.9216),
    ),
    "featureCounts.txt": (
        {"label_pattern": "HBR|UHR"},
        (6, 300),
        {"HBR": 3, "UHR": 3},
        ("/home/mlsi/RNASeq/mapping/UHR_1/UHR_1.bam", "DUXAP8", 238),
    ),
    "GSE60450_Lactation-GenewiseCounts.txt": (
        {"labels": "GSE60450_targets.txt", "target": "Status"},
        (12, 300),
        {"virgin": 4, "pregnant": 4, "lactate": 4},
        ("MCL1-DI_BC2CTUACXX_ACAGTG_L002_R1", "497097", 65),
    ),
    "KIRC_miRNA_HiSeq_gene.gz": (
        {"labels": "KIRC_clinicalMatrix.gz"},
        (311, 300),
        {"Primary Tumor": 240, "Solid Tissue Normal": 70, "Additional - New Primary": 1},
        ("TCGA-B0-5402-01", "MIMAT0019869", 0.5171),
    ),
    "Prostate_cancer.xlsx": ({}, (102, 339), {"PR": 52, "N": 50}, ("N01__normal", "AFFX-HSAC07/X00351_M_at", 488)),
}
MISSING = {"Lymphoma.arff": 706, "KIRC_miRNA_HiSeq_gene.gz": 63888}
COUNTS = {"featureCounts.txt", "GSE60450_Lactation-GenewiseCounts.txt"}
STUDIES = (
    "breast-perou breast colon dlbcl-alizadeh dlbcl-shipp leukemia lung-beer lung-gordon lymphoma mll prostate srbct"
)


@pytest.fixture
def formats(shared, monkeypatch):
    monkeypatch.chdir(shared / "formats")
    return shared / "formats"


@pytest.mark.parametrize("name", READINGS)
def test_reading(formats, name):
    options, shape, classes, (sample, gene, value) = READINGS[name]
    data = read(name, **options)
    assert data.X.shape == shape
    assert data.y.value_counts().to_dict() == classes
    assert data.X.loc[sample, gene] == value
    assert data.X.index.is_unique and data.X.columns.is_unique and data.y.index.equals(data.X.index)
    assert data.X.isna().to_numpy().sum() == MISSING.get(name, 0)
    assert looks_like_counts(data.X.to_numpy()) == (name in COUNTS)


def test_anndata(formats):
    data = read("pbmc68k_reduced.h5ad", target="bulk_labels")
    assert data.X.shape == (700, 200)
    assert data.y.value_counts().tolist() == [240, 129, 95, 68, 54, 43, 31, 19, 13, 8]
    assert data.X.loc["AACACGTGGTCTTT-1", "TNFRSF4"] == pytest.approx(-0.191, abs=5e-4)
    assert np.count_nonzero(read("pbmc68k_reduced.h5ad", target="bulk_labels", part="raw").X) == 41863


def test_every_file_is_covered(formats):
    sheets = {options.get("labels") for options, *_ in READINGS.values()} - {None}
    assert {path.name for path in formats.iterdir()} == {*READINGS, *sheets, "pbmc68k_reduced.h5ad", "README.md"}


@pytest.mark.parametrize(
    ("name", "labels", "candidates"),
    [
        ("GSE4107_series_matrix.txt.gz", None, "Gender.*--label-pattern"),
        ("counts.rpkm", "mouse_exp_design.csv", "--target.*genotype.*celltype"),
        ("exprsData.txt", "pData.txt", "--target.*gender.*type"),
        ("pbmc68k_reduced.h5ad", None, "--target.*bulk_labels.*louvain"),
    ],
)
def test_unclear_labels_are_not_guessed(formats, name, labels, candidates):
    with pytest.raises(MetaframeError, match=candidates):
        read(name, labels)


def test_golub_labels_follow_the_patients(formats):
    whole = read(formats.parent / "data/leukemia.csv.gz")
    data = read("data_set_ALL_AML_independent.csv", "actual.csv")
    patients = [f"P{int(patient):02}" for patient in data.X.index]
    assert np.array_equal(data.X, whole.X.loc[patients].iloc[:, :300])
    assert data.y.tolist() == whole.y[patients].tolist()


@pytest.mark.parametrize("pattern", [None, "TCGA-..-...."])
def test_patients_from_barcodes(formats, pattern):
    data = read("KIRC_miRNA_HiSeq_gene.gz", "KIRC_clinicalMatrix.gz", group_pattern=pattern)
    assert data.groups.nunique() == 243


@pytest.mark.parametrize("name", STUDIES.split())
def test_studies(shared, name):
    path = shared / "data" / f"{name}.csv.gz"
    data = read(path)
    X = data.X.to_numpy()
    if X.size < 300_000:
        expected = pd.read_csv(path, index_col=0)
        assert data.y.tolist() == expected.pop("class").tolist()
        assert data.X.columns.tolist() == expected.columns.tolist()
        np.testing.assert_allclose(X, expected.to_numpy(float), rtol=1e-14)
    assert not looks_like_counts(X)
    copies = [set(data.X.index[rows]) for rows in near_copies(X)]
    assert copies == ([{"EWS-T13", "TEST-21"}, {"EWS-C6", "EWS-C9"}] if name == "srbct" else [])
