"""Endless sums and integrals, given only where the approximations agree."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from mpmath import mp

from search.calculation.terms import Number, UndefinedError, UnsettledError


def series(item: Callable[[Number], Number], first: Number, last: Number) -> Number:
    """Extrapolation would also give 1 + 2 + 4 + ... a sum, so the terms must be seen to shrink faster than 1/n."""
    if mp.isinf(first):
        start = mp.zero if mp.isinf(last) else last
        below = series(lambda index: item(-index), -start, mp.inf)
        return below + series(item, mp.one, last) if mp.isinf(last) else below
    if not mp.isint(first):
        raise UndefinedError("a sum does not start at a whole number")
    terms, total, quiet = [], mp.zero, 0
    for index in range(int(first), int(first) + 600):
        terms.append(item(mp.mpf(index)))
        total += terms[-1]
        quiet = quiet + 1 if total and abs(terms[-1]) < 1e-22 * abs(total) else 0
        if quiet == 8:
            return total
    early, late = (max(map(abs, terms[end - 8 : end])) for end in (300, 600))
    is_alternating = all(mp.re(one * other) < 0 for one, other in zip(terms[-9:], terms[-8:], strict=False))
    if not late:
        return total
    if late > early * (0.95 if is_alternating else 0.47):
        raise UnsettledError("the series does not converge, or too slowly")
    try:
        with mp.workdps(15):
            return mp.nsum(item, [first, mp.inf], strict=True, maxterms=120)
    except mp.NoConvergence:
        raise UnsettledError("the series converges too slowly") from None


def integral(integrand: Callable[[Number], Number], low: Number, high: Number, kinks: Iterable[Number] = ()) -> Number:
    """Only where two quadratures with different nodes agree, as one can step over a peak or a pole."""
    if low == high:
        return mp.zero
    if low > high:
        return -integral(integrand, high, low)

    def inside(point: Number) -> Number:
        return integrand(point) if low < point < high else mp.zero

    results = []
    with mp.workdps(min(mp.dps, 22)):
        for cuts in ((0,), (-7.3, -1.1, 0, 0.9, 6.7)):
            if mp.isinf(low) or mp.isinf(high):
                origin = next((end for end in (low, high) if mp.isfinite(end)), 0)
                points = [origin + cut for cut in cuts]
            else:
                points = [mp.zero, *(low + (high - low) * (0.5 + cut / 20) for cut in cuts[1::2])]
            points = [low, *sorted({point for point in (*points, *kinks) if low < point < high}), high]
            results.append([mp.quad(inside, piece, maxdegree=5) for piece in pairwise(points)])
    first, second = map(mp.fsum, results)
    size = mp.fsum(results[1], absolute=True)
    if max(abs(first), abs(second)) < 1e-13 * size:
        return mp.zero  # its pieces cancel
    if not size or abs(first - second) > 1e-9 * abs(second):
        raise UnsettledError("the integral does not converge, or not fast enough")
    return second
