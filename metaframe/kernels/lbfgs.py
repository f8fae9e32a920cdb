"""L-BFGS (Liu and Nocedal, 1989) with the line search of Moré and Thuente (1994).

Its constants are those of SciPy's L-BFGS-B, so that at a loose tolerance both stop at the same point.
"""

import math
from collections.abc import Callable
from typing import Any

from metaframe.arrays import Floats
from metaframe.kernels.jit import inlined, routine, template
from metaframe.kernels.vectors import add_scaled, copy, dot, fill

_MEMORY = 10
_POINT, _GRADIENT, _DIRECTION, _LAST_POINT, _LAST_GRADIENT, _STEPS = range(6)
_CHANGES = _STEPS + _MEMORY
VECTORS, SCALARS = _CHANGES + _MEMORY, 2 * _MEMORY
Probe = tuple[float, float, float]
"""A step's length, and the value and slope there."""


@template
def minimise(
    objective: Callable[[Any, Floats, Floats], float],
    problem: Any,
    vectors: Floats,
    scalars: Floats,
    tolerance: float,
    most_steps: int,
) -> bool:
    """From zero, leave the minimum in `vectors[0]`. The objective writes its gradient. False if it is not reached."""
    point, gradient, direction = vectors[_POINT], vectors[_GRADIENT], vectors[_DIRECTION]
    fill(point, 0.0)
    start = best = other = (0.0, math.inf, 0.0)
    steps, trials, length, bracketed, widths = 0, 0, 0.0, False, (0.0, 0.0)
    while steps < most_steps and trials < 50:
        value = objective(problem, point, gradient)
        slope = dot(gradient, direction) if trials else 0.0
        if trials == 0 or (value <= start[1] + 1e-3 * length * start[2] and abs(slope) <= -0.9 * start[2]):
            if _is_flat(gradient, tolerance):
                return True
            _new_direction(vectors, scalars, steps)
            start = best = other = (0.0, value, dot(gradient, direction))
            length = 1.0 if steps else 1 / math.sqrt(-start[2])
            steps, trials, bracketed, widths = steps + 1, 0, False, (math.inf, math.inf)
        else:
            length, best, other, bracketed = _next_length(best, other, (length, value, slope), bracketed)
            if bracketed:
                width = abs(other[0] - best[0])
                length = (best[0] + other[0]) / 2 if width >= 0.66 * widths[0] else length
                widths = (widths[1], width)
        trials += 1
        copy(point, vectors[_LAST_POINT])
        add_scaled(point, length, direction)
    return False


@inlined
def _is_flat(gradient: Floats, tolerance: float) -> bool:
    flat = True
    for i in range(len(gradient)):
        flat &= abs(gradient[i]) <= tolerance
    return flat


@routine
def _new_direction(vectors: Floats, scalars: Floats, steps: int) -> None:
    """Remember the step just taken, and apply the inverse Hessian's estimate by the two-loop recursion."""
    direction, newest, scale = vectors[_DIRECTION], (steps - 1) % _MEMORY, 1.0
    if steps:
        step, change = vectors[_STEPS + newest], vectors[_CHANGES + newest]
        for i in range(len(step)):
            step[i] = vectors[_POINT, i] - vectors[_LAST_POINT, i]
            change[i] = vectors[_GRADIENT, i] - vectors[_LAST_GRADIENT, i]
        scalars[newest] = 1 / dot(step, change)
        scale = 1 / (scalars[newest] * dot(change, change))
    copy(vectors[_LAST_POINT], vectors[_POINT])
    copy(vectors[_LAST_GRADIENT], vectors[_GRADIENT])
    copy(direction, vectors[_GRADIENT])
    oldest = steps - _MEMORY if steps > _MEMORY else 0
    for past in range(steps - 1, oldest - 1, -1):
        slot = past % _MEMORY
        scalars[_MEMORY + slot] = scalars[slot] * dot(vectors[_STEPS + slot], direction)
        add_scaled(direction, -scalars[_MEMORY + slot], vectors[_CHANGES + slot])
    for i in range(len(direction)):
        direction[i] *= -scale
    for past in range(oldest, steps):
        slot = past % _MEMORY
        back = scalars[_MEMORY + slot] + scalars[slot] * dot(vectors[_CHANGES + slot], direction)
        add_scaled(direction, -back, vectors[_STEPS + slot])


@routine
def _next_length(best: Probe, other: Probe, trial: Probe, bracketed: bool) -> tuple[float, Probe, Probe, bool]:
    """The next length to try, and the new ends of the interval, for a convex objective."""
    at, span = trial[0], trial[0] - best[0]
    cubic = _cubic_minimum(best, trial)
    if trial[1] > best[1]:
        quadratic = best[0] + best[2] / ((best[1] - trial[1]) / span + best[2]) / 2 * span
        nearer = abs(cubic - best[0]) < abs(quadratic - best[0])
        return cubic if nearer else (cubic + quadratic) / 2, best, trial, True
    secant = at - trial[2] / (trial[2] - best[2]) * span
    if trial[2] * best[2] < 0:
        return cubic if abs(cubic - at) > abs(secant - at) else secant, trial, best, True
    far = other[0] if bracketed else at + 4 * span
    cubic = cubic if (cubic - at) * span > 0 else far
    if bracketed:
        length, limit = cubic if abs(cubic - at) < abs(secant - at) else secant, at + 0.66 * (far - at)
        return length if 0 < (length - at) / (limit - at) < 1 else limit, trial, other, True
    length, least = cubic if cubic > secant else secant, at + 1.1 * span if best[0] else at
    return far if not at < length < far else length if length > least else least, trial, other, False


@routine
def _cubic_minimum(a: Probe, b: Probe) -> float:
    """Of the cubic through two probes; NaN if it has none."""
    theta = 3 * (a[1] - b[1]) / (b[0] - a[0]) + a[2] + b[2]
    gamma = math.copysign(math.sqrt(theta * theta - a[2] * b[2]), b[0] - a[0])
    return a[0] + (gamma - a[2] + theta) / (2 * gamma - a[2] + b[2]) * (b[0] - a[0])
