"""Loops over one vector, written so that the compiler turns them into SIMD code."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from metaframe.arrays import Floats
from metaframe.kernels.jit import inlined, template

_EPSILON = float(np.finfo(np.float64).eps)
_PLACE = (1 << 24) - 1
MOST_SAMPLES = _PLACE
NO_KEY = -(1 << 62) * 2


def _reinterpreter(source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(target))

    return intrinsic(lambda typing, value: (target(source), generate))


_bits_of, _from_bits = _reinterpreter(types.float64, types.int64), _reinterpreter(types.int64, types.float64)


@template
def new_table(rows: int, columns: int) -> Floats:
    """An empty table that starts on a cache line. numba's own may not, and then every SIMD access straddles two."""
    flat = np.empty(rows * columns + 8)
    start = -np.int64(flat.ctypes.data) % 64 // 8
    return flat[start : start + rows * columns].reshape((rows, columns))


@inlined
def key(value: float, place: int) -> int:
    """An integer that sorts as the value does, to 8 digits, and holds its place: an argmax becomes a plain maximum."""
    bits: int = _bits_of(value)
    return ((bits ^ ((bits >> 63) & ~NO_KEY)) & ~_PLACE) | int(np.int64(place))


@inlined
def place_of(key: int) -> int:
    return key & _PLACE


@inlined
def decay(x: float) -> float:
    """exp(-x) for x ≥ 0, to about 13 digits. Unlike the library's exp, it needs no call."""
    x = x if x < 700.0 else 700.0
    halvings = int(x * 1.4426950408889634 + 0.5)
    r = halvings * 0.6931471805599453 - x
    high = 1 / 720 + r * (1 / 5040 + r * (1 / 40320 + r * (1 / 362880 + r * (1 / 3628800 + r * (1 / 39916800)))))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * high)))))
    power: float = _from_bits((1023 - halvings) << 52)
    return series * power


@inlined
def fill(target: Floats, value: float) -> None:
    for i in range(len(target)):
        target[i] = value


@inlined
def copy(target: Floats, source: Floats) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@inlined
def add_scaled(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inlined
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@inlined
def add_rows(target: Floats, factors: Floats, x: Floats, start: int) -> None:
    """Add factors @ x, from column `start` on. Four rows at a time save three passes over the target."""
    for row in range(len(x) % 4):
        add_scaled(target, factors[row], x[row, start:])
    for row in range(len(x) % 4, len(x), 4):
        a, b, c, d = x[row, start:], x[row + 1, start:], x[row + 2, start:], x[row + 3, start:]
        p, q, r, s = factors[row], factors[row + 1], factors[row + 2], factors[row + 3]
        for i in range(len(target)):
            target[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]


@inlined
def add_dots(target: Floats, vector: Floats, x: Floats, start: int) -> None:
    """Add x @ vector, from column `start` on."""
    for row in range(len(x) % 4):
        target[row] += dot(vector, x[row, start:])
    for row in range(len(x) % 4, len(x), 4):
        a, b, c, d = x[row, start:], x[row + 1, start:], x[row + 2, start:], x[row + 3, start:]
        p = q = r = s = 0.0
        for i in range(len(vector)):
            p, q, r, s = p + vector[i] * a[i], q + vector[i] * b[i], r + vector[i] * c[i], s + vector[i] * d[i]
        target[row] += p
        target[row + 1] += q
        target[row + 2] += r
        target[row + 3] += s


@inlined
def moments(values: Floats, member: Floats, count: float) -> tuple[float, float]:
    """The mean and variance of the `count` values whose `member` is 1; the others have 0."""
    mean = dot(values, member) / count
    squares = 0.0
    for i in range(len(values)):
        deviation = (values[i] - mean) * member[i]
        squares += deviation * deviation
    return mean, squares / count


@inlined
def is_constant(mean: float, variance: float, count: float) -> bool:
    """Whether rounding alone can explain the variance, by StandardScaler's rule."""
    noise = count * mean * _EPSILON
    return variance <= count * _EPSILON * variance + noise * noise
