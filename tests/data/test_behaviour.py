"""What becomes a sample, a gene, a class or a group."""

import json

import numpy as np
import pytest

from metaframe import MetaframeError, read
from metaframe.cli import main
from metaframe.data import summary
from metaframe.data.reading import read_samples
from small_tables import noted, table

MATRIX = "gene,a,b,c,d\ng1,1.5,2.5,3.5,4.5\ng2,5,6,7,8.5\n"


@pytest.mark.parametrize("header", [",patient", "No,id", "matched_sample,sample_id"])
def test_of_two_columns_with_the_ids_the_named_one_joins(file, header):
    matrix, rows = file(MATRIX.replace("a,b,c,d", "1,2,3,4")), "\n1,2,x\n2,4,x\n3,1,y\n4,3,y\n"
    assert read(matrix, file(f"{header},class{rows}", "labels.csv")).y.tolist() == list("yxyx")


def test_numbered_ids_are_not_overruled_by_patient_numbers(file):
    matrix = file(MATRIX.replace("a,b,c,d", "1,2,3,4"))
    rows = "patient,class\n1,2,x\n2,4,x\n3,5,y\n4,3,y\n"
    assert read(matrix, file(f"library,{rows}", "labels.csv")).y.tolist() == list("xxyy")
    with pytest.raises(MetaframeError, match="both hold the sample ids"):
        read(matrix, file(f",{rows}", "labels.csv"))


def test_an_annotation_does_not_join_by_its_row_numbers(file):
    matrix = file("gene id,a,b,c,d\nclass,x,x,y,y\n1,1.5,2,3,4\n2,5,6,7,8.5\n")
    assert read(matrix, annotation=file(",entrez,symbol\n1,2,B\n2,1,A\n", "a.csv")).symbols == {"1": "A", "2": "B"}


def test_two_unnamed_columns_with_the_ids_are_refused(file):
    with pytest.raises(MetaframeError, match="'left' and 'right' both hold the sample ids"):
        read(file(MATRIX), file("left,right,class\na,b,x\nb,a,y\nc,d,x\nd,c,y\n", "labels.csv"))


def test_labels_are_joined_by_id_and_the_unmatched_listed(file):
    data = read(file(MATRIX), file("id,kind\nz,x\nd,y\nc,\na,x\n", "labels.csv"), "kind")
    assert data.y.to_dict() == {"a": "x", "d": "y"}
    assert data.X["g1"].tolist() == [1.5, 4.5]
    assert noted(data, "not in the label file", ": b.")
    assert noted(data, "match no sample", ": z.")
    assert noted(data, "lack of a label", "b, c")


@pytest.mark.parametrize(
    "sheet",
    [
        "d,y\nc,y\nb,x\na,x\n",
        "kind\nd,y\nc,y\nb,x\na,x\n",
        "kind,file\ny,/runs/D.bam\ny,/runs/C.bam\nx,/runs/B.bam\nx,/runs/A.bam\n",
        "id kind\nd y\nc  y\nb x\na x\na x\n",
        "kind\nx\nx\ny\ny\n",
        "x\nx\ny\ny\n",
        "4 2 1\n# y x\n1 1 0 0\n",
        "4 2 1\n# x y\n2 2 1 1\n",
        "4 2 1\n# y x\nx x y y\n",
    ],
)
def test_forms_of_label_file(file, sheet):
    assert read(file(MATRIX), file(sheet, "labels.txt")).y.tolist() == ["x", "x", "y", "y"]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,kind\nq,x\nr,x\ns,y\nt,y\n", "none of its ids"),
        ("id,class\na,x\na,y\nb,x\nc,y\nd,y\n", "sample a has two rows"),
        ("3 2 1\n# x y\n0 0 1\n", "3 labels for 4 samples"),
        ("#numeric\n#age\n1 2 3 4\n", "continuous"),
    ],
)
def test_bad_label_files(file, sheet, message):
    with pytest.raises(MetaframeError, match=f"labels.txt: .*{message}"):
        read(file(MATRIX), file(sheet, "labels.txt"))


def test_a_sheet_of_patients_labels_each_of_their_samples(file):
    data = read(
        file("patient,g1\np1,1.5\np2,2.5\np1,3.5\np2,4\n"),
        file("patient,class\np2,y\np1,x\n", "l.csv"),
        groups="patient",
    )
    assert data.y.tolist() == ["x", "y", "x", "y"] and data.groups.tolist() == ["p1", "p2", "p1", "p2"]


def test_spellings_of_a_label_are_one_class(file):
    data = read(file(table(kind=["Tumor", " tumor ", "Tumor", "Tumor.", "Normal", "Normal", "NORMAL\0", "?"])))
    assert data.y.value_counts().to_dict() == {"Tumor": 4, "Normal": 3}


def test_a_rare_na_is_no_label_unless_it_is_named(file):
    path = file(table(kind=["a", "b"] * 5 + ["NA"]))
    assert set(read(path).y) == {"a", "b"}
    assert set(read(path, classes=["a", "NA"]).y) == {"a", "NA"}


@pytest.mark.parametrize("classes", [["a=ab", "B=ab", "c"], {"a": "ab", "b": "ab", "c": "c"}])
def test_classes_are_kept_and_merged(file, classes):
    data = read(file(table(kind=list("abcd") * 2)), classes=classes)
    assert data.y.tolist() == ["ab", "ab", "c"] * 2
    assert noted(data, "left out", "d 2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--target.*'kind' \\(a 3, b 3\\).*'site'"),
        ({"target": "knid"}, "Did you mean 'kind'"),
        ({"target": "kind", "classes": ["c"]}, "no class 'c'"),
        ({"target": "kind", "groups": "donor"}, "no column 'donor'"),
        ({"label_pattern": "("}, "not a regular expression"),
        ({"label_pattern": "zz"}, "matches nothing"),
        ({"samples_in": "cols"}, "'rows' or 'columns'"),
    ],
)
def test_mistakes_name_the_mend(file, options, message):
    with pytest.raises(MetaframeError, match=message):
        read(file(table(kind=list("aaabbb"), site=list("xyxyxy"))), **options)


def test_a_numeric_column_is_offered_but_not_taken_for_the_class(file):
    path = file(table(sick=[0, 1] * 3))
    with pytest.raises(MetaframeError, match=r"--target.*could be classes: sick"):
        read(path)
    assert read(path, target="sick").X.columns.tolist() == ["g1", "g2"]


@pytest.mark.parametrize(
    ("scale", "draw"),
    [
        ("linear", lambda rng, shape: rng.lognormal(5, 1, shape)),
        ("linear", lambda rng, shape: rng.lognormal(0, 1, shape)),
        ("log", lambda rng, shape: rng.normal(8, 2, shape)),
        ("log", lambda rng, shape: np.log2(1.05 + rng.lognormal(0.5, 3, shape))),
        ("log ratios or standardised", lambda rng, shape: rng.normal(size=shape)),
        ("proportions", lambda rng, shape: rng.beta(0.5, 0.5, shape)),
        ("raw counts", lambda rng, shape: rng.poisson(rng.lognormal(3, 2, shape)).astype(float)),
        ("discretised", lambda rng, shape: rng.integers(-1, 2, shape).astype(float)),
    ],
)
def test_the_scale_is_told_from_the_values(scale, draw):
    assert summary.scale(draw(np.random.default_rng(0), (40, 500))) == scale


@pytest.mark.parametrize(
    "text", ["id,class,g1\na,x,1\nb,y,2\nc,y,bad\n", "gene,a,b\nclass,x,y\ng1,1,2\ng2,bad,bad\ng3,3,4\n"]
)
def test_a_whole_row_of_text_among_the_values_is_reported(file, text):
    with pytest.raises(MetaframeError, match="'bad' in row 4"):
        read(file(text))


def test_sex_is_never_taken_for_the_class(file):
    with pytest.raises(MetaframeError, match="--target"):
        read(file(table(sex=list("FMFMFM"))))


@pytest.mark.parametrize("values", [np.linspace(0.1, 9, 60), np.arange(60) // 2 + 30, np.arange(60) % 8 / 3])
def test_a_continuous_target_is_refused(file, values):
    with pytest.raises(MetaframeError, match="'score' is continuous"):
        read(file(table(score=values)), target="score")


def test_ids_groups_and_copies_of_the_label_are_no_genes(file):
    kinds = np.arange(12) % 3
    columns = {
        "kind": np.array(list("abc"))[kinds],
        "litter": np.arange(12) // 2,
        "No": range(12),
        "age": range(30, 42),
    }
    data = read(file(table(**columns, slide_id=range(12), code=kinds * 2.5, is_a=1 * (kinds == 0))), groups="litter")
    assert data.X.columns.tolist() == ["g1", "g2"]
    assert data.groups.nunique() == 6
    assert noted(data, "label in numbers", "code, is_a")


def test_a_code_of_merged_classes_is_no_gene(file):
    data = read(file(table(kind=list("abc") * 3, code=[1, 2, 3] * 3)), classes=["a=x", "b=x", "c"])
    assert "code" not in data.X


@pytest.mark.parametrize(
    "code",
    [[0, 1, 0, 2] * 10, [11, 1, 11, 6] * 10, [0, 1] * 19 + [1, 1], ["NA", 3] + [0, 1, 0, 2] * 9 + [0, 3]],
    ids=["finer", "large", "slip", "gap"],
)
def test_a_code_that_nearly_gives_the_class_is_no_gene(file, code):
    data = read(file(table(kind=["normal", "tumour"] * 20, extent=code, mutated=[0, 0, 1, 1] * 10)), target="kind")
    assert data.X.columns.tolist() == ["mutated", "g1", "g2"]
    assert noted(data, "label in numbers", "extent")


@pytest.mark.parametrize(
    "column",
    [
        {"extent": [99, 1, 99, 2] * 10},
        {"record": np.arange(40) * 7 + np.arange(40) % 2 * 5000},
        {"tumor_purity": [0, 0.55, 0, 0.85] * 10},
    ],
)
def test_clinical_numbers_that_give_the_class_are_no_genes(file, column):
    assert read(file(table(kind=["normal", "tumour"] * 20, **column)), target="kind").X.shape == (40, 2)


def test_among_counts_a_faint_marker_stays_and_a_code_goes(file):
    rng, sick = np.random.default_rng(0), np.arange(40) % 2
    counts = {f"c{gene}": rng.poisson(500, 40) for gene in range(60)}
    extra = {"faint": sick * rng.poisson(9, 40), "extent": sick * rng.integers(1, 5, 40)}
    genes = read(file(table(kind=["normal", "tumour"] * 20, **extra, **counts)), target="kind").X.columns
    assert "faint" in genes and "extent" not in genes


def test_a_good_marker_in_discretised_data_stays(file):
    others = {f"d{gene}": np.random.default_rng(gene).integers(0, 3, 40) for gene in range(20)}
    data = read(file(table(kind=["normal", "tumour"] * 20, marker=[0, 1, 0, 2] * 10, **others)), target="kind")
    assert "marker" in data.X


def test_annotation_and_tallies_are_no_samples_or_genes(file):
    text = "Geneid,Symbol,Chr,Length,x_1,x_2,y_1,y_2\n11,A,1,90,1,2,3,4\n12,,X,80,5,6,7,9\n__no_feature,,,,9,9,9,8\n"
    data = read(file(text), label_pattern=r"(.)_\d")
    assert data.y.to_dict() == {"x_1": "x", "x_2": "x", "y_1": "y", "y_2": "y"}
    assert data.X.columns.tolist() == ["11", "12"] and data.symbols == {"11": "A"}


def test_repeated_genes_stay_distinct_and_keep_their_symbol(file):
    path = file("probe,a,b,c,d\nclass,x,x,y,y\np,1,2,3,4\np,2,3,4,6\np__2,3,4,5,7\nq,1,2,1,3\n")
    annotation = file("^Annotation\n#ID = probe\nID\tGB_ACC\tGene Symbol\np\tU1\tTP53\nq\tU2\t---\n!end\n", "gpl.txt")
    data = read(path, annotation=annotation)
    assert data.X.columns.tolist() == ["p", "p__3", "p__2", "q"]
    assert data.symbols == {"p": "TP53", "p__3": "TP53"}


def test_an_unclear_orientation_is_not_guessed(file):
    path = file(",a1,a2,b1,b2\nu,1,2,3,4\nv,5,6,7,9\n")
    with pytest.raises(MetaframeError, match="--samples-in rows or --samples-in columns"):
        read(path, label_pattern="[ab]")
    assert read(path, label_pattern="[ab]", samples_in="columns").X.shape == (4, 2)


@pytest.mark.parametrize("word", ["oops", "inf", "#DIV/0!", "<0.1", "1.2.3", "2024-01-01"])
def test_text_among_numbers_is_placed(file, word):
    path = file(f"# comment\nsample,class,g1,g2\na,x,1,2\n\nb,x,3,{word}\nc,y,5,6\nd,y,7,9\n")
    with pytest.raises(MetaframeError, match=r"row 5 \(b\), column 4 \(g2\)"):
        read(path)
    assert read(path, drop=["g2"]).X.shape == (4, 1)
    assert read(path, drop=["b"]).X.shape == (3, 2)


def test_a_comma_that_may_mark_thousands_is_not_guessed(file):
    path = file("sample\tclass\tg1\tg2\na\tx\t1,234\t1\nb\ty\t2,345\t2\n")
    with pytest.raises(MetaframeError, match="--decimal"):
        read(path)
    assert read(path, decimal=",").X["g1"].tolist() == [1.234, 2.345]


def test_a_table_without_a_header_loses_no_sample(file):
    data = read(file("1.5,-2,x\n2.5,3,x\n3.5,4,y\n4.5,6,y\n"))
    assert data.X.to_numpy().tolist() == [[1.5, -2], [2.5, 3], [3.5, 4], [4.5, 6]]


def test_windows_text_far_into_a_file(tmp_path):
    rows = [f"s{n},{'sain' if n < 25 else 'récidive'}," + ",".join([f"{n}.123456789"] * 4000) for n in range(30)]
    header = "sample,class," + ",".join(f"g{n}" for n in range(4000))
    (tmp_path / "t.csv").write_text("\n".join([header, *rows]), encoding="cp1252")
    assert set(read(tmp_path / "t.csv").y) == {"sain", "récidive"}


@pytest.mark.parametrize(
    "text",
    [
        "sample,class,g1,g2,g3\nnew,,1,2,3\n",
        "sample,kind,g1,g2,g3\nnew,tumor,1,2,3\n",
        "g1,g2,g3\n1,2,3\n",
        "gene,new\ng1,1\ng2,2\ng3,3\n",
        ",new\nclass,tumor\ng1,1\ng2,2\ng3,3\n",
        "new\ng1,1\ng2,2\ng3,3\n",
        "My sample\nprobe,new\ng1,1\ng2,2\ng3,3\n",
        "g1,1.0\ng2,2.0\ng3,3.0\n",
    ],
)
def test_one_new_sample(file, text):
    data = read_samples(file(text), ["g2", "g3"])
    assert data.X.to_dict("records") == [{"g1": 1, "g2": 2, "g3": 3}] and data.y is None


def test_a_missing_file_is_named_with_its_neighbour(file):
    with pytest.raises(MetaframeError, match=r"no such file. Did you mean 'data.csv'"):
        read(file(MATRIX).with_name("dta.csv"))


def test_inspect_as_json(file, capsys):
    path = file(table(kind=list("aaabbb"), flat=[1] * 6, void=[""] * 6))
    assert main(["inspect", str(path), "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["samples"], facts["genes"], facts["missing"], facts["classes"]) == (6, 4, 6, {"a": 3, "b": 3})
    assert (facts["constant_genes"], facts["empty_genes"]) == (["flat"], ["void"])


def test_inspect_helps_when_the_label_is_unclear_and_prints_text_as_it_is(file, capsys):
    assert main(["inspect", str(file(table(kind=["[red]", "[/b]"] * 3, site=list("xxxyyy"))))]) == 0
    shown = capsys.readouterr().out
    assert all(words in shown for words in ("6 samples, 2 genes", "kind: [red] 3, [/b] 3", "site: x 3", "--target"))


def test_inspect_the_demo(capsys):
    assert main(["inspect", "demo", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["classes"] == read("demo").y.value_counts().to_dict()
