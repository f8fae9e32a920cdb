"""One table, written in every way, reads back the same; damaged, it gets a message."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from metaframe import MetaframeError, read

GENES = [
    "007",
    "1-Mar",
    "NA",
    "IDS",
    "1007_s_at",
    "HLA-DRB1",
    "7105",
    "a,b",
    "5' end",
    'say "x"',
    "µ-gene",
    "t",
    "c;d",
]
CLASSES = [("tumor", "normal"), ("NA", "EU"), ("0", "1"), ("-1", "1"), ("récidive", "sain"), ("stage 1, early", "late")]


@st.composite
def studies(draw):
    genes = draw(st.lists(st.sampled_from(GENES), min_size=3, max_size=8, unique=True))
    count = draw(st.integers(4, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    values = (rng.normal(0, 1, (count, len(genes))) * 10.0 ** rng.integers(-2, 5, len(genes))).round(5)
    values[:, 1:][rng.random((count, len(genes) - 1)) < draw(st.sampled_from([0, 0.15]))] = np.nan
    samples = [draw(st.sampled_from(["S{}", "{:03}", "p {} (é)"])).format(n + 1) for n in range(count)]
    return pd.DataFrame(values, samples, genes), pd.Series(
        rng.permutation(np.resize(draw(st.sampled_from(CLASSES)), count)), samples
    )


def cells(values, missing="", decimal="."):
    return [missing if np.isnan(value) else repr(float(value)).replace(".", decimal) for value in values]


def lines(rows, separator="\t", **settings):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n"} | settings).writerows(rows)
    return text.getvalue()


def put(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", content)
    return buffer.getvalue()


def assert_same(data, X, y, ids=True):
    np.testing.assert_array_equal(data.X.to_numpy(), X.to_numpy())
    assert data.X.columns.tolist() == X.columns.tolist()
    assert data.y.tolist() == y.tolist()
    assert not ids or data.X.index.tolist() == X.index.tolist()


PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zip": zipped}


@settings(max_examples=4 * settings().max_examples)
@given(studies(), st.data())
def test_text_in_any_dress(study, data):
    X, y = study

    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    separator, decimal = pick((",", "."), ("\t", "."), (";", "."), (";", ","), ("\t", ","), ("|", "."))
    missing, sheet = pick("", "NA", "NaN", "null", "?", "#N/A", "n/a"), pick(False, True)
    rows = [["sample", *X.columns], *([name, *cells(row, missing, decimal)] for name, row in X.iterrows())]
    if not sheet:
        at = pick(1, len(rows[0]))
        for row, label in zip(rows, ["class", *y], strict=True):
            row.insert(at, label)
    if pick(False, True):
        rows = [list(row) for row in zip(*rows, strict=True)]
        rows[0][0] = "gene"
    rows[0][:1] = pick(rows[0][:1], [""], [])
    if pick(False, True):
        rows = [[*row, ""] for row in rows]
    rows[2:2] = pick([], [[]], [[""] * len(rows[2])], [["# checked"]])
    rows[:0] = pick([], [["# made by a tool"]], [["My study"], []])
    rows += pick([], [[], []])
    text = lines(
        rows, separator, lineterminator=pick("\n", "\r\n", "\r"), quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    )
    packing = pick(*PACKERS)
    with TemporaryDirectory() as folder, patch("metaframe.data.tables.text._BLOCK", pick(20, 1 << 20)):
        path = Path(folder, "table.txt" + packing)
        path.write_bytes(PACKERS[packing](text.encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252"))))
        labels = (
            put(Path(folder, "labels.csv"), lines([["id", "kind"], *list(y.items())[::-1]], ",")) if sheet else None
        )
        assert_same(read(path, labels), X, y)


def framed(X, y):
    return X.assign(label=y).rename_axis("sample")


def write_excel(folder, X, y):
    with pd.ExcelWriter(folder / "t.xlsx") as book:
        pd.DataFrame({"About": ["a page of notes"]}).to_excel(book, sheet_name="Notes", index=False)
        framed(X, y).to_excel(book, sheet_name="Values", startrow=2, startcol=1)
    return [folder / "t.xlsx"]


def write_excel_with_sheet(folder, X, y):
    X.T.to_excel(folder / "t.xlsx")
    y[::-1].to_frame("kind").to_excel(folder / "labels.xlsx")
    return [folder / "t.xlsx", folder / "labels.xlsx"]


def write_parquet(folder, X, y):
    framed(X, y.astype("category")).to_parquet(folder / "t.parquet")
    return [folder / "t.parquet"]


def write_parquet_with_sheet(folder, X, y):
    X.T.to_parquet(folder / "t.parquet")
    y[::-1].to_frame("kind").to_parquet(folder / "labels.parquet")
    return [folder / "t.parquet", folder / "labels.parquet"]


def write_geo(folder, X, y):
    rows = [
        ["!Series_title", "A study"],
        [],
        ["!Sample_title", *(f"title {n}" for n in range(len(y)))],
        ["!Sample_geo_accession", *X.index],
        ["!Sample_characteristics_ch1", *(f"state: {label}" for label in y)],
        ["!series_matrix_table_begin"],
        ["ID_REF", *X.index],
        *([gene, *cells(X[gene], "null")] for gene in X),
        ["!series_matrix_table_end"],
    ]
    return [put(folder / "t.txt", lines(rows))]


def write_gct(folder, X, y):
    rows = [["#1.2"], X.shape[::-1], ["Name", "Description", *X.index], *([gene, "na", *cells(X[gene])] for gene in X)]
    return [put(folder / "t.gct", lines(rows)), put(folder / "labels.txt", lines([["kind"], *zip(y)], ","))]


def write_gct_13(folder, X, y):
    rows = [["#1.3"], [*X.shape[::-1], 1, 1], ["id", "gc", *X.index], ["kind", "na", *y]]
    return [put(folder / "t.gct", lines([*rows, *([gene, "0.4", *cells(X[gene])] for gene in X)]))]


def write_res(folder, X, y):
    def beside(texts, filler):
        return [cell for text in texts for cell in (text, filler)]

    rows = [["Description", "Accession", *beside(X.index, "")], ["", "scale factor=1"], [X.shape[1]]]
    rows += [["a gene", gene, *beside(cells(X[gene]), "P")] for gene in X]
    return [put(folder / "t.res", lines(rows)), put(folder / "labels.csv", lines([["id", "kind"], *y.items()], ","))]


def write_arff(folder, X, y, is_sparse=False):
    def quoted(text):
        return "'" + text.replace("'", "\\'") + "'"

    text = ["% a comment", "@relation study", *(f"@attribute {quoted(gene)} numeric" for gene in X)]
    text += [f"@attribute kind {{{', '.join(map(quoted, y.unique()))}}}", "@data"]
    for (_, values), label in zip(X.iterrows(), y, strict=True):
        row = [*cells(values, "?"), quoted(label)]
        pairs = [f"{at} {cell}" for at, cell in enumerate(row) if cell != quoted(y.iloc[0])]
        text.append("{" + ", ".join(pairs) + "}" if is_sparse else ",".join(row))
    return [put(folder / "t.arff", "\n".join(text))]


def write_sparse_arff(folder, X, y):
    return write_arff(folder, X, y, is_sparse=True)


def write_orange(folder, X, y):
    rows = [["kind", *X, "depth"], ["d", *["c"] * X.shape[1], "c"], ["class", *[""] * X.shape[1], "meta"]]
    rows += [[label, *cells(X.iloc[n], "?"), n] for n, label in enumerate(y)]
    return [put(folder / "t.tab", lines(rows))]


def write_matlab(folder, X, y):
    texts = {"Y": y, "genes": X.columns, "samples": X.index}
    savemat(
        folder / "t.mat", {"X": X.to_numpy()} | {name: np.array(list(text), object) for name, text in texts.items()}
    )
    return [folder / "t.mat"]


def write_anndata(folder, X, y, layout=None):
    with h5py.File(folder / "t.h5ad", "w") as file:
        for name, index, columns in (("obs", X.index, ["kind"]), ("var", X.columns, [])):
            file[f"{name}/_index"] = np.array(list(index), object)
            file[name].attrs.update({"_index": "_index", "column-order": columns})
        codes, categories = pd.factorize(y)
        file["obs/kind/codes"], file["obs/kind/categories"] = codes, np.array(list(categories), object)
        file["obs/kind"].attrs["encoding-type"] = "categorical"
        if layout is None:
            file["X"] = X.to_numpy()
        else:
            matrix = getattr(sparse, layout)(X.to_numpy())
            for name in ("data", "indices", "indptr"):
                file[f"X/{name}"] = getattr(matrix, name)
            file["X"].attrs.update({"encoding-type": layout, "shape": X.shape})
    return [folder / "t.h5ad"]


def write_csr_anndata(folder, X, y):
    return write_anndata(folder, X, y, "csr_matrix")


def write_csc_anndata(folder, X, y):
    return write_anndata(folder, X, y, "csc_matrix")


WRITERS = [function for name, function in list(globals().items()) if name.startswith("write_")]
WITHOUT_IDS = [write_arff, write_sparse_arff, write_orange]


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=settings().max_examples // 3)
@given(study=studies())
def test_every_format(write, study):
    with TemporaryDirectory() as folder:
        assert_same(read(*write(Path(folder), *study)), *study, ids=write not in WITHOUT_IDS)


@pytest.fixture
def study():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 30))).rename(index="s{}".format, columns="g{}".format)
    return X, pd.Series(["a", "b"] * 6, X.index)


def write_csv(folder, X, y):
    framed(X, y).to_csv(folder / "t.csv")
    return [folder / "t.csv"]


def write_gzip(folder, X, y):
    framed(X, y).to_csv(folder / "t.csv.gz")
    return [folder / "t.csv.gz"]


@pytest.mark.parametrize("share", [0, 0.002, 0.3, 0.8])
@pytest.mark.parametrize("write", [*WRITERS, write_csv, write_gzip])
def test_a_truncated_file_gets_one_message(tmp_path, study, write, share):
    path, *labels = write(tmp_path, *study)
    content = path.read_bytes()
    path.write_bytes(content[: int(share * len(content))])
    with pytest.raises(MetaframeError) as refusal:
        read(path, *labels)
    assert str(refusal.value).startswith(f"{path}: ")


@given(st.binary(max_size=200) | st.text('ab1.,;\t\n"# ', max_size=60).map(str.encode))
def test_any_bytes_are_read_or_refused_with_a_reason(content):
    with TemporaryDirectory() as folder:
        path = Path(folder, "t.csv")
        path.write_bytes(content)
        try:
            assert read(path).X.size
        except MetaframeError as error:
            assert not isinstance(
                error.__cause__, LookupError | TypeError | AttributeError | ValueError | StopIteration
            )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02", "no format"),
        (b"%PDF-1.7\n1 0 obj\n", "no format"),
        (b"<!DOCTYPE html>\n<html>Not found, sorry</html>", "web page"),
        (b'[{"sample": "a", "g": 1}]', "JSON"),
        (b"sample,class,g1\n", "header but no rows"),
        (b"\n\n", "no table"),
        (gzip.compress(b"PAR1\x15\x04"), "Unpack it first"),
        (b"2 2 1\n# a b\n0 1\n", "after --labels"),
    ],
)
def test_a_wrong_type_of_file(tmp_path, content, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(MetaframeError, match=message):
        read(tmp_path / "t.csv")


@pytest.mark.parametrize("write", [write_csv, write_parquet, write_matlab, write_anndata])
def test_infinity_is_placed(tmp_path, study, write):
    study[0].loc["s3", "g7"] = -np.inf
    with pytest.raises(MetaframeError, match=r"s3.*g7"):
        read(*write(tmp_path, *study))


def test_matlab_with_genes_in_rows_and_in_hdf5(tmp_path, study):
    X, codes = study[0].to_numpy(), np.arange(12.0)[:, None] % 2
    savemat(tmp_path / "old.mat", {"data": sparse.csc_array(X.T), "gnd": codes})
    with h5py.File(tmp_path / "new.mat", "w", userblock_size=512) as file:
        file["X"], file["Y"] = X.T, codes.T
    with (tmp_path / "new.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    for name in ("old.mat", "new.mat"):
        data = read(tmp_path / name)
        assert np.array_equal(data.X, X) and data.y.tolist() == ["0", "1"] * 6


def test_a_missing_library_names_its_install_command(tmp_path, study):
    files = write_anndata(tmp_path, *study)
    with patch.dict("sys.modules", h5py=None), pytest.raises(MetaframeError, match="pip install h5py"):
        read(*files)


def test_an_open_document_workbook_is_read(tmp_path, study):
    X, y = study
    framed(X.round(3), y).to_excel(tmp_path / "t.ods")
    assert_same(read(tmp_path / "t.ods"), X.round(3), y)


def test_a_workbook_with_two_tables_needs_a_choice(tmp_path, study):
    X, y = study
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        framed(X, y).to_excel(book, sheet_name="raw")
        framed(2 * X.round(3), y).to_excel(book, sheet_name="scaled")
    with pytest.raises(MetaframeError, match=r"--part.*raw, scaled"):
        read(path)
    assert_same(read(path, part="scaled"), 2 * X.round(3), y)


def test_a_spreadsheet_error_is_placed(tmp_path, study):
    table = framed(*study).astype(object)
    table.loc["s0", "g0"], table.loc["s3", "g7"] = "#N/A", "#DIV/0!"
    table.to_excel(tmp_path / "t.xlsx")
    with pytest.raises(MetaframeError, match=r"'#DIV/0!' in row 5 \(s3\), column 9 \(g7\)"):
        read(tmp_path / "t.xlsx")
