import io

import attrs
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import zscore

from metaframe import MetaframeError
from metaframe.report import plots


@pytest.mark.parametrize("name", plots.__all__)
def test_each_plot_is_a_figure_that_saves_outside_the_report(plain, name):
    figure, file = getattr(plots, name)(plain), io.BytesIO()
    figure.savefig(file, format="png", dpi=30)
    assert isinstance(figure, Figure)
    assert file.getvalue().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("ignore:Glyph", "ignore:Matplotlib currently")
@pytest.mark.parametrize("plot", [plots.heat_map, plots.confusion])
def test_names_are_not_read_as_mathematics_outside_the_report(awkward, plot):
    figure = plot(awkward)
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    assert not any(label.get_parse_math() for label in figure.axes[0].get_yticklabels())


@pytest.mark.parametrize("name", sorted(set(plots.__all__) - {"heat_map", "expression_by_class"}))
def test_a_plot_without_its_evidence_says_so(awkward, name):
    with pytest.raises(MetaframeError, match="This result has no"):
        getattr(plots, name)(attrs.evolve(awkward, held_out=None, by_size=[]))


def test_the_area_under_the_curves_is_the_reported_auc(plain, awkward):
    for result in (plain, awkward):
        areas = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in plots.roc(result).axes[0].lines[:-1]]
        assert np.mean(areas) == pytest.approx(result.held_out.auc, abs=0.005)


def test_the_confusion_matrix_has_true_classes_in_rows(awkward):
    drawn = np.zeros((6, 6), dtype=int)
    for text in plots.confusion(awkward).axes[0].texts:
        drawn[text.get_position()[::-1]] = int(text.get_text())
    assert drawn.tolist() == awkward.held_out.confusion


def test_the_heat_map_shows_each_gene_beside_its_name(plain):
    axes, values = plots.heat_map(plain).axes[0], zscore(plain.model.values)
    rows = [plain.genes.index(label.get_text()) for label in axes.get_yticklabels()]
    np.testing.assert_allclose(axes.images[0].get_array(), values[np.argsort(plain.model.labels, stable=True)].T[rows])


def test_raw_values_are_logged_and_gaps_stay_gaps(awkward):
    assert plots.heat_map(awkward).axes[0].images[0].get_array().mask.sum() == awkward.data.missing
    assert [text.get_text() for text in plots.expression_by_class(awkward).texts] == ["log2(value + 1)"]
