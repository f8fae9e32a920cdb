import numpy as np
import pytest

from metaframe.data.copies import near_copies
from metaframe.data.counts import log_cpm, looks_like_counts


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("log_mean", [-2, 2, 5])
def test_counts_are_recognised_at_any_depth(rng, log_mean):
    assert looks_like_counts(rng.poisson(rng.lognormal(log_mean, 2, 2000), (20, 2000)).astype(float))


def test_other_values_are_no_counts(rng):
    intensities = (rng.lognormal(5, 1.5, (30, 2000)) + rng.normal(0, 200, (30, 2000))).round()
    others = [intensities, intensities.clip(0), intensities.clip(20), rng.lognormal(size=(30, 200))]
    others += [rng.integers(0, 3, (30, 200)), rng.integers(0, 100, (30, 200)), np.full((30, 200), np.nan)]
    assert not any(map(looks_like_counts, others))


def test_log_cpm_takes_each_sample_alone():
    counts = np.array([[1, 3, np.nan], [10, 30, 0], [0, 0, 0]])
    np.testing.assert_allclose(log_cpm(counts), np.log2([[250_001, 750_001, np.nan], [250_001, 750_001, 1], [1, 1, 1]]))
    np.testing.assert_array_equal(log_cpm(counts[1:2]), log_cpm(counts)[1:2])


@pytest.mark.parametrize("noise", [0, 0.1, 0.3])
def test_three_copies_of_each_patient(rng, noise):
    X = rng.normal(size=(20, 200)).repeat(3, axis=0) + rng.normal(0, noise, (60, 200))
    X[rng.random(X.shape) < 0.01] = np.nan
    assert near_copies(X) == np.arange(60).reshape(20, 3).tolist()


@pytest.mark.parametrize("genes", [2, 10, 25, 300])
@pytest.mark.parametrize(("samples", "classes"), [(6, 2), (12, 3), (60, 2), (60, 6)])
def test_well_separated_classes_are_no_copies(rng, samples, classes, genes):
    centres = rng.normal(0, 10, (classes, genes))
    assert near_copies(centres[np.arange(samples) % classes] + rng.normal(size=(samples, genes))) == []


def test_copies_among_many_samples(rng):
    X = rng.normal(size=(10_000, 50))
    X[-20:] = X[:20] + rng.normal(0, 0.05, (20, 50))
    assert near_copies(X) == [[row, 9980 + row] for row in range(20)]


@pytest.mark.parametrize("factors", [2, 4, 8])
def test_chance_neighbours_in_few_dimensions_are_no_copies(rng, factors):
    assert near_copies(rng.normal(size=(100, factors)) @ rng.normal(size=(factors, 200))) == []
