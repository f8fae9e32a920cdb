"""Solvers of the two-class SVM's dual: minimise ½ βᵀKβ − yᵀβ, with Σβ = 0 and each β between 0 and its signed bound.

With residuals y − Kβ, the optimum has a bias that no β able to rise exceeds, and no β able to fall is under.
An active-set method (Scheinberg, JMLR 7, 2006) is exact and quick while few β are free, as with few genes.
SMO (Fan, Chen and Lin, JMLR 6, 2005), with shrinking, takes over when many are, or if the active set cycles.
"""

import math
from typing import NamedTuple

import numpy as np

from metaframe.arrays import Floats, Ints
from metaframe.kernels.gram import Rows, fetch
from metaframe.kernels.jit import inlined, routine
from metaframe.kernels.vectors import NO_KEY, key, place_of

_EXACT = 1e-7
_NEAR = 5e-4
"""The violations at which the active set and SMO stop. libsvm stops at 1e-3."""
_PIVOT, _INVERSE, _ONES, _TARGET, _SOLVED, _STEP, _MOVED, _SPARE = range(8)
NOTES = 8
STIFFEST = 2.5e11
"""The greatest C times the kernel's trace at which float64 still resolves a violation of _NEAR."""


class Dual(NamedTuple):
    """A problem, a point in its box, and room to work."""

    bound: Floats  # 0 for a sample that takes no part.
    beta: Floats
    residual: Floats
    way: Floats  # 1 or -1: the way that a β at an end of its range can move. Else 0.
    spans: Ints  # Starts and stops of two runs that hold the samples that take part. Other residuals go stale.
    free: Ints  # The other β.
    factor: Floats  # L of the LDLᵀ of the kernel plus a constant, over the free β.
    notes: Floats  # (NOTES, free): D, 1/D, L⁻¹1, the residual to remove, L⁻¹ of that, and the step.
    shrunk_spans: Ints
    shrunk_owners: Ints  # 0, 1, 2 and on, to a power of two: every row of a shrunk problem is at hand.


@inlined
def solve(rows: Rows, x: Floats, dual: Dual, free: int, most_free: int, excess: float) -> tuple[float, bool]:
    """Optimise from a point whose β sum to `excess`. Gives the bias, NaN on failure, and whether a free β pins it."""
    free = _pivot(rows, x, dual, free, most_free, excess)
    for place in range(free):
        if _is_inside(dual.beta[dual.free[place]], dual.bound[dual.free[place]]):
            return dual.residual[dual.free[place]], True
    return _bias(dual) if free >= 0 or _smo(rows, x, dual) else (math.nan, False)


@inlined
def _parts(dual: Dual) -> int:
    return 2 if dual.spans[2] < dual.spans[3] else 1


@inlined
def _span(dual: Dual, part: int) -> range:
    return range(np.uint64(dual.spans[2 * part]), np.uint64(dual.spans[2 * part + 1]))  # Unsigned, so it vectorises.


@inlined
def account(rows: Rows, x: Floats, dual: Dual, sample: int, change: float) -> None:
    """Update the residuals for a change in one β."""
    row = rows.cells[fetch(rows, x, sample)]
    for part in range(_parts(dual)):
        for i in _span(dual, part):
            dual.residual[i] -= change * row[i]


@inlined
def _ends(bound: float) -> tuple[float, float]:
    return bound if bound < 0 else 0.0, bound if bound > 0 else 0.0


@inlined
def _is_inside(beta: float, bound: float) -> bool:
    return 1e-11 * abs(bound) < abs(beta) < (1 - 1e-11) * abs(bound)


@routine
def _bias(dual: Dual) -> tuple[float, bool]:
    """As libsvm has it: the mean residual of the free β, or else the middle of the range that the others allow."""
    total, inside, least, most = 0.0, 0, -math.inf, math.inf
    for i in range(len(dual.beta)):
        beta, bound, residual = dual.beta[i], dual.bound[i], dual.residual[i]
        if _is_inside(beta, bound):
            total += residual
            inside += 1
        elif bound != 0 and beta < bound / 2:
            least = residual if residual > least else least
        elif bound != 0:
            most = residual if residual < most else most
    return total / inside if inside else (least + most) / 2, inside > 0


@routine
def _pivot(rows: Rows, x: Floats, dual: Dual, listed: int, most_free: int, excess: float) -> int:
    """The active-set method, from `listed` free β. Returns how many end free, or -1 if it gives up."""
    beta, residual, way, free, notes = dual.beta, dual.residual, dual.way, dual.free, dual.notes
    lift = 1e-300  # Added to the kernel, it changes nothing while Σβ is fixed, and makes the factor exist.
    stiffness = 0.0
    for i in range(len(beta)):
        lift += rows.diagonal[i] * (dual.bound[i] != 0)
        stiffness += rows.diagonal[i] * abs(dual.bound[i])
    tolerance = _EXACT + _NEAR * (stiffness / STIFFEST if stiffness < STIFFEST else 1.0)
    lift = lift / len(beta) if lift > 1e-200 else 1.0
    size, bias = 0, 0.0
    for _ in range(200 + 20 * len(beta)):
        if listed > most_free:
            break
        while size < listed:
            _append(dual, size, rows.cells[fetch(rows, x, free[size])], lift, residual[free[size]] - bias)
            size += 1
        while size > 0:
            share, blocker = _advance(dual, size, excess)
            excess *= 1 - share
            if blocker < 0:
                break
            sample = free[blocker]
            low, high = _ends(dual.bound[sample])
            beta[sample], way[sample] = (high, -1.0) if notes[_STEP, blocker] > 0 else (low, 1.0)
            account(rows, x, dual, sample, notes[_MOVED, blocker])
            size -= 1
            _remove(dual, size, blocker)
        for place in range(size):
            account(rows, x, dual, free[place], notes[_MOVED, place])
            notes[_MOVED, place] = 0.0
        listed = size
        if size == 0:
            entering = _first_mover(way, residual, -1.0 if excess > 0 else 1.0)
            if entering < 0:
                break
        else:
            bias = residual[free[0]]
            worst = NO_KEY
            for part in range(_parts(dual)):
                for i in _span(dual, part):
                    worst = max(worst, key(way[i] * (residual[i] - bias), i))
            entering = place_of(worst)
            if not way[entering] * (residual[entering] - bias) > tolerance:
                for place in range(size):
                    if not abs(residual[free[place]] - bias) <= tolerance:
                        size = 0  # Rounding has built up: factor afresh, and refine.
                        break
                if size > 0:
                    return size
                continue
        free[listed], way[entering] = entering, 0.0
        listed += 1
    _balance(rows, x, dual, excess)
    return -1


@routine
def _first_mover(way: Floats, residual: Floats, wanted: float) -> int:
    """Of the β that can move the wanted way, the one that gains most."""
    best = NO_KEY
    for i in range(len(way)):
        best = max(best, key(wanted * residual[i], i) if way[i] == wanted else NO_KEY)
    return place_of(best) if best != NO_KEY else -1


@inlined
def _append(dual: Dual, size: int, row: Floats, lift: float, target: float) -> None:
    """Grow the factor. A dependent sample gets a tiny pivot, so the next step runs on until some β blocks it."""
    factor, notes = dual.factor, dual.notes
    pivot = own = row[dual.free[size]] + lift
    for j in range(size):
        value = row[dual.free[j]] + lift
        for i in range(j):
            value -= factor[j, i] * notes[_SPARE, i]
        notes[_SPARE, j], factor[size, j] = value, value * notes[_INVERSE, j]
        pivot -= value * factor[size, j]
    pivot = pivot if pivot > 1e-14 * own else 1e-14 * own
    notes[_PIVOT, size], notes[_INVERSE, size], notes[_TARGET, size], notes[_MOVED, size] = pivot, 1 / pivot, target, 0
    _substitute(factor, notes, size)


@inlined
def _substitute(factor: Floats, notes: Floats, j: int) -> None:
    ones, solved = 1.0, notes[_TARGET, j]
    for i in range(j):
        ones -= factor[j, i] * notes[_ONES, i]
        solved -= factor[j, i] * notes[_SOLVED, i]
    notes[_ONES, j], notes[_SOLVED, j] = ones, solved


@inlined
def _remove(dual: Dual, size: int, gone: int) -> None:
    """Shrink the factor to `size`, by a rank-one update of the rows after the one that goes."""
    factor, notes = dual.factor, dual.notes
    weight = notes[_PIVOT, gone]
    for j in range(gone, size):
        for i in range(gone):
            factor[j, i] = factor[j + 1, i]
        carried = factor[j + 1, gone]
        for i in range(gone, j):
            carried -= notes[_STEP, i] * factor[j + 1, i + 1]
            factor[j, i] = factor[j + 1, i + 1] + notes[_SPARE, i] * carried
        pivot = notes[_PIVOT, j + 1] + weight * carried * carried
        inverse = 1 / pivot
        notes[_STEP, j], notes[_SPARE, j] = carried, weight * carried * inverse
        weight *= notes[_PIVOT, j + 1] * inverse
        notes[_PIVOT, j], notes[_INVERSE, j] = pivot, inverse
        notes[_TARGET, j], notes[_MOVED, j] = notes[_TARGET, j + 1], notes[_MOVED, j + 1]
        dual.free[j] = dual.free[j + 1]
        _substitute(factor, notes, j)


@inlined
def _advance(dual: Dual, size: int, excess: float) -> tuple[float, int]:
    """Move the free β towards their optimum. Gives the share of the way gone, and which β blocked it, or -1."""
    factor, notes = dual.factor, dual.notes
    above, below = excess, 0.0
    for j in range(size):
        above += notes[_ONES, j] * notes[_INVERSE, j] * notes[_SOLVED, j]
        below += notes[_ONES, j] * notes[_INVERSE, j] * notes[_ONES, j]
    shift, share, blocker = above / below, 1.0, -1
    for j in range(size):
        notes[_STEP, j] = (notes[_SOLVED, j] - shift * notes[_ONES, j]) * notes[_INVERSE, j] if size > 1 else -excess
    for j in range(size - 1, -1, -1):
        step = notes[_STEP, j]
        for i in range(j):
            notes[_STEP, i] -= factor[j, i] * step
        low, high = _ends(dual.bound[dual.free[j]])
        room = high - dual.beta[dual.free[j]] if step > 0 else dual.beta[dual.free[j]] - low
        if room < share * abs(step) and step != 0:
            share, blocker = room / abs(step) if room > 0 else 0.0, j
    for j in range(size):
        dual.beta[dual.free[j]] += share * notes[_STEP, j]
        notes[_MOVED, j] += share * notes[_STEP, j]
        notes[_TARGET, j] *= 1 - share
        notes[_SOLVED, j] *= 1 - share
    return share, blocker


@routine
def _balance(rows: Rows, x: Floats, dual: Dual, excess: float) -> None:
    """Make the β sum to 0, by shrinking those that have the sign of the excess."""
    for i in range(len(dual.beta)):
        if dual.beta[i] * excess > 0:
            cut = excess if abs(excess) < abs(dual.beta[i]) else dual.beta[i]
            dual.beta[i] -= cut
            excess -= cut
            account(rows, x, dual, i, -cut)


@routine
def _smo(rows: Rows, x: Floats, dual: Dual) -> bool:
    """Most steps go to the few β that are still in doubt, but only a check of all of them ends the search."""
    steps, batch = 0, 64 + len(dual.beta) // 64
    while steps < 10_000_000:
        taken = _take_steps(rows, x, dual, batch)
        if taken < batch:
            return taken >= 0
        steps += taken + _solve_shrunk(rows, x, dual)
    return False


@routine
def _solve_shrunk(rows: Rows, x: Floats, dual: Dual) -> int:
    """Optimise the β that are part of some violation, if they are few. The active set's room holds their problem."""
    top, bottom, size, chosen, notes = -math.inf, math.inf, 0, dual.free, dual.notes
    for part in range(_parts(dual)):
        for sample in _span(dual, part):
            (low, high), own = _ends(dual.bound[sample]), dual.residual[sample]
            top = own if (dual.beta[sample] < high) & (own > top) else top
            bottom = own if (dual.beta[sample] > low) & (own < bottom) else bottom
    for part in range(_parts(dual)):
        for sample in _span(dual, part):
            chosen[size], own = sample, dual.residual[sample]
            size += (dual.bound[sample] != 0) & (bottom <= own) & (own <= top)
    visited = dual.spans[1] - dual.spans[0] + dual.spans[3] - dual.spans[2]
    if size > len(dual.shrunk_owners) or 3 * size > 2 * visited:
        return 0
    bound, beta, residual, diagonal, spans = notes[0], notes[1], notes[2], notes[3], dual.shrunk_spans
    spans[0], spans[1], spans[2], spans[3] = 0, size, 0, 0
    for j in range(size):
        i = chosen[j]
        bound[j], beta[j], residual[j], diagonal[j] = dual.bound[i], dual.beta[i], dual.residual[i], rows.diagonal[i]
        row = rows.cells[fetch(rows, x, i)]
        for other in range(size):
            dual.factor[j, other] = row[np.uint64(chosen[other])]
    shrunk = Dual(bound, beta, residual, dual.way, spans, chosen, dual.factor, notes, spans, dual.shrunk_owners)
    steps = _take_steps(Rows(rows.pairs, diagonal, dual.factor, dual.shrunk_owners, rows.shape), x, shrunk, 10 * size)
    for j in range(size):
        if beta[j] != dual.beta[chosen[j]]:
            account(rows, x, dual, chosen[j], beta[j] - dual.beta[chosen[j]])
            dual.beta[chosen[j]] = beta[j]
    return steps


@routine
def _take_steps(rows: Rows, x: Floats, dual: Dual, most: int) -> int:
    """Raise the β of the worst violation, and lower the one that gains most with it. Counts the steps; -1 fails."""
    bound, beta, residual, diagonal = dual.bound, dual.beta, dual.residual, rows.diagonal
    for taken in range(most):
        best = NO_KEY
        for part in range(_parts(dual)):
            for i in _span(dual, part):
                gain = residual[i]  # Choosing between values, and not between keys, lets the loop vectorise.
                best = max(best, key(gain if beta[i] < _ends(bound[i])[1] else -math.inf, i))
        up = place_of(best)
        if not beta[up] < _ends(bound[up])[1]:
            return -1
        row, top, own = rows.cells[fetch(rows, x, up)], residual[up], diagonal[up] * (1 + 1e-13) + 1e-100
        best = NO_KEY
        for part in range(_parts(dual)):
            for i in _span(dual, part):
                gap = top - residual[i]
                gain = abs(gap * gap / (own + diagonal[i] - 2 * row[i]))
                best = max(best, key(gain if (beta[i] > _ends(bound[i])[0]) & (gap > _NEAR) else -1.0, i))
        if best < 0:
            return taken if math.isfinite(top) else -1
        down = place_of(best)
        high, low = _ends(bound[up])[1], _ends(bound[down])[0]
        step = (top - residual[down]) / abs(own + diagonal[down] - 2 * row[down])
        step = high - beta[up] if high - beta[up] < step else step
        step = beta[down] - low if beta[down] - low < step else step
        beta[up] = high if step == high - beta[up] else beta[up] + step
        beta[down] = low if step == beta[down] - low else beta[down] - step
        account(rows, x, dual, up, step)
        account(rows, x, dual, down, -step)
    return most
