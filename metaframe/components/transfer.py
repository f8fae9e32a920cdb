"""How a velocity moves a genome, for any move that has one."""

from typing import Literal

import numpy as np

from metaframe.arrays import Array, Floats
from metaframe.components.operators import Step

Transfer = Literal["s", "v"]


def advance(genomes: Array, velocity: Floats, transfer: Transfer, step: Step) -> Array:
    """Add the velocity to numbers. For bits it is a chance: of being on (S-shaped), or of flipping (V-shaped)."""
    if not step.has("binary"):
        return genomes + velocity
    draws = step.rng.random(genomes.shape)
    if transfer == "s":
        return draws < 0.5 + 0.5 * np.tanh(velocity / 2)  # the logistic function, without overflow
    flipped: Array = genomes.astype(bool) ^ (draws < np.abs(np.tanh(velocity)))
    return flipped
