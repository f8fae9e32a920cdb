import html
import re
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import attrs
import matplotlib
import pytest

from metaframe import load_result, simulate, validate
from metaframe.report import render_report
from support import toy

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def figures(page):
    """The texts in each figure, which must be well-formed XML."""
    found = re.findall(r'(?s)<figure id="([^"]*)".*?(<svg.*?</svg>)', page)
    return {name: [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")] for name, svg in found}


def test_the_verdict_comes_first_and_every_part_follows(plain):
    page = render_report(plain)
    assert list(figures(page)) == [
        *("heat-map", "expression", "roc", "confusion", "by-size", "permutations"),
        *("cohort-confusion", "convergence", "front"),
    ]
    places = [page.index(f'id="{part}"') for part in ("verdict", "baselines", "genes", "misclassified", "methods")]
    assert places == sorted(places)
    assert all(sentence in html.unescape(page) for sentence in plain.verdict)
    assert all("Search score (optimistic)" in figures(page)[name] for name in ("convergence", "front"))


def test_the_methods_give_held_out_figures_and_never_the_search_score(plain):
    methods = re.search(r'id="methods">(.*)<', render_report(attrs.evolve(plain, search_score=0.98765)))[1]
    assert f"Held-out balanced accuracy was {plain.held_out.balanced_accuracy:.1%}" in methods
    assert "5-fold cross-validation, repeated 2 times" in methods
    assert "2 permutations" in methods
    assert "cohort of 30 samples" in methods
    assert not re.search("98.8|0.98[78]", methods)


def test_the_worst_samples_are_listed_first(plain):
    wrong = {each.name: sum(label != each.label for label in each.predicted) for each in plain.samples}
    part = render_report(plain).split('id="misclassified"')[1].split("</table>")[0]
    listed = [wrong[name] for name in re.findall(r"<th>(S\d+)</th>", part)]
    assert listed
    assert listed == sorted(filter(None, wrong.values()), reverse=True)[:10]


def test_names_stay_text(awkward, awkward_names):
    page = render_report(awkward)
    assert page.count("<script") == 1
    assert all(name in html.unescape(page) for name in awkward_names)
    for figure in ("heat-map", "expression", "roc", "confusion"):
        assert set(awkward_names[1:5]) <= set(figures(page)[figure])


def test_control_characters_leave_the_figures_well_formed(plain):
    genes = [attrs.evolve(gene, name="a\x00b\nc") for gene in plain.gene_table]
    assert "a b c" in figures(render_report(attrs.evolve(plain, gene_table=genes)))["heat-map"]


def test_the_bytes_depend_on_the_result_alone(awkward, tmp_path):
    awkward.save(tmp_path / "run")
    page = (tmp_path / "run" / "report.html").read_bytes().decode()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}), ThreadPoolExecutor(2) as pool:
        before = dict(matplotlib.rcParams.copy())
        assert list(pool.map(render_report, [awkward, load_result(tmp_path / "run")])) == [page, page]
        assert dict(matplotlib.rcParams.copy()) == before


def test_ids_are_unique_and_nothing_is_fetched(plain):
    page = render_report(plain)
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:href|src)="([^"]*)"', page))


@pytest.mark.parametrize(
    ("options", "words"), [({"repeats": 0}, "Not validated"), ({"time_limit": 0}, "The run is unfinished")]
)
def test_one_gene_without_evidence_claims_no_accuracy(options, words):
    page = render_report(validate(*toy(20, 10), recipe="f-test", n_genes=1, **options))
    assert words in page
    assert "was not cross-validated" in page
    assert list(figures(page)) == ["heat-map", "expression"]
    assert "alanced accuracy" not in page


def test_a_large_study_makes_a_small_page():
    result = validate(simulate(100, 400, classes=10, markers=20), recipe="f-test", n_genes=300, repeats=0)
    model = attrs.evolve(result.model, values=result.model.values * 100, labels=result.model.labels * 100)
    page = render_report(attrs.evolve(result, model=model, data=attrs.evolve(result.data, samples=10_000)))
    assert len(page) < 3_000_000
    assert "300 genes" in figures(page)["heat-map"]
    assert "The first 12 of 300 genes" in page
    assert "stand for all 10,000" in page
