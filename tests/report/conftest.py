import attrs
import numpy as np
import pytest

from metaframe import simulate, validate
from support import quick

AWKWARD = ["<script>alert(1)</script>", "$x$", "_a", "=1+1", "遺伝子 जीन", "$\\frac{$ & </svg>"]


@pytest.fixture(scope="package")
def awkward_names():
    return AWKWARD


@pytest.fixture(scope="package")
def plain():
    """Two classes, with every kind of evidence."""
    data = simulate(70, 60, markers=4, effect=1.2)
    train, test = ((data.X[rows], data.y[rows]) for rows in (slice(40), slice(40, None)))
    return validate(*train, recipe=quick("nsga2"), n_genes=(1, 8), permutations=2, test=test)


@pytest.fixture(scope="package")
def awkward():
    """Six classes of skewed values with gaps, where genes, classes and samples all have awkward names."""
    data = simulate(48, 6, classes=6, markers=6, effect=1.5)
    X = (2**data.X).set_axis(AWKWARD, axis=1).set_axis([f"{AWKWARD[n % 6]} {n}" for n in range(48)])
    X.iloc[::5, ::2] = np.nan
    result = validate(X, [AWKWARD[n % 6] for n in range(48)], recipe="f-test", n_genes=6, repeats=1)
    return attrs.evolve(result, notes=AWKWARD, data=attrs.evolve(result.data, name=AWKWARD[0]))
