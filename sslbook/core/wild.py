"""Cells that are absurdly far from all the rest, such as 99999 typed for a gap.

One of them can outweigh all the other rows in a mean or a variance. So every learner
first pulls it in, to the edge of the ordinary cells.
"""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from sslbook.core.arrays import (
    FloatArray,
    IntArray,
    Matrix,
    dense,
    feature_ends,
    row_blocks,
)

LEAP = 10  # a wild distance is at least this many times the next
SURPRISE = 14  # a power law's tail leaps so far beyond its usual once in 40,000 times
ANY_TAIL_LEAP = 1000
MAX_SHARE = 0.05  # more rows than this are a cluster
MAX_CODE_SHARE = 0.2  # or than this, if they repeat one value, as a code for a gap does
N_TAIL = 20  # distances, to judge how heavy the tail is
MIN_ROWS = 10
NEW_ROW_SLACK = 100  # times the width of a column that had no wild cell


class Limits(NamedTuple):
    """Each column's ordinary ends, and how far beyond them a wild cell lies."""

    low: FloatArray
    high: FloatArray
    slack: FloatArray

    def __call__(self, X: Matrix) -> Matrix:
        """X with its wild cells pulled in. It is copied only if it has any."""
        columns, cells, tamed = self._compare(X)
        if not columns.size:
            return X
        if not sparse.issparse(X):
            X = X.copy()
            X[:, columns] = tamed
            return X
        # Subtracting first, since a sum with a huge cell would lose the new value.
        places = sparse.eye_array(X.shape[1], format="csr")[columns]
        return X - sparse.csr_array(cells) @ places + sparse.csr_array(tamed) @ places

    def rows(self, X: Matrix) -> IntArray:
        """The rows of X that hold a wild cell."""
        _, cells, tamed = self._compare(X)
        return np.flatnonzero((cells != tamed).any(axis=1))

    def apply_and_warn(
        self, X: Matrix, name: Callable[[int, int], str] = "X[{}, {}]".format
    ) -> Matrix:
        if (tamed := self(X)) is not X:
            rows, columns = (tamed != X).nonzero()
            cell = rows[0], columns[0]
            warnings.warn(
                f"{name(*cell)} is {X[cell]:g}, absurdly far from the rest. It is read "
                f"as {tamed[cell]:g}."
                + f" There are {len(rows)} such cells."
                * (len(rows) > 1),
                stacklevel=2,
            )
        return tamed

    def _compare(self, X: Matrix) -> tuple[IntArray, FloatArray, FloatArray]:
        """The columns that hold wild cells, as they are and as they are read."""
        least, most = feature_ends(X)
        columns = np.flatnonzero(
            np.maximum(self.low - least, most - self.high) > self.slack
        )
        cells = dense(X[:, columns])
        inside = cells.clip(self.low[columns], self.high[columns])
        is_wild = np.abs(cells - inside) > self.slack[columns]
        return columns, cells, np.where(is_wild, inside, cells)


def ordinary_reach(distances: FloatArray, leap: float, share: float) -> FloatArray:
    """In each row of distances, the last before a wild leap. Infinite with none.

    The heavier the tail below a leap, by Hill's estimate, the larger the leap must be.
    To cut off m different distances, it must be m times larger still.
    """
    n = distances.shape[1]
    most, n_tail = int(np.ceil(share * n)), min(N_TAIL, n // 3)
    top = np.sort(distances, axis=1)[:, : -most - n_tail - 2 : -1]
    with np.errstate(divide="ignore", invalid="ignore"):
        logs, m = np.log(top), np.arange(1, most + 1)
        sums, leaps = logs.cumsum(axis=1), -np.diff(logs[:, : most + 1])
        tails = (sums[:, m + n_tail - 1] - sums[:, m - 1]) / n_tail
        heaviness = tails - logs[:, m + n_tail]
    usual = np.fmin(SURPRISE * heaviness, np.log(ANY_TAIL_LEAP))
    n_different = np.cumsum(leaps > 0, axis=1).clip(1)
    is_wild = leaps > np.log(n_different) + np.maximum(np.log(leap), usual)
    is_wild &= (top[:, m] > 0) & ((m <= np.ceil(MAX_SHARE * n)) | (n_different == 1))
    # Several may be a rare class, which must stay apart.
    reach = top[:, m] * np.minimum(np.sqrt(m), 2)
    return np.where(is_wild, reach, np.inf).min(axis=1)


def find_limits(X: Matrix) -> Limits:
    """Judge each cell among its column, and each row's farthest among all the rows.

    Rare counts and indicators have no spread of their own, so only the second applies.
    """
    n, d = X.shape
    center, reach, farthest = np.zeros(d), np.full(d, np.inf), np.zeros(n)
    low, high = feature_ends(X)
    if n < MIN_ROWS:
        return Limits(low, high, reach)
    if sparse.issparse(X):
        is_filled = np.bincount(X.indices, minlength=d) >= n / 4
        judged = np.flatnonzero(is_filled)
        farthest = dense(abs(X * ~is_filled).max(axis=1))
    else:
        judged = _suspects(X, high - low)
    for block in row_blocks(len(judged), 8 * n):
        cells = dense(X[:, columns := judged[block]]).T.copy()
        center[columns] = np.sort(cells)[:, n // 2]
        distances = np.abs(cells - center[columns, None])
        farthest = np.maximum(farthest, distances.max(axis=0))
        varies = np.count_nonzero(distances, axis=1) >= n / 4
        reach[columns[varies]] = ordinary_reach(distances[varies], LEAP, MAX_CODE_SHARE)
    # Standardizing puts an indicator that only one row has at √n.
    if sparse.issparse(X) or len(judged) == d:
        leap = max(LEAP, np.sqrt(n))
        reach = np.minimum(reach, ordinary_reach(farthest[None], leap, MAX_SHARE))
    reach[np.isclose(high - low, 1, rtol=0.05)] = np.inf  # an indicator, even if noisy
    is_wild = np.maximum(high - center, center - low) > 1.01 * reach
    low, high = np.maximum(low, center - reach), np.minimum(high, center + reach)
    # A column that is constant, or that counts up from 0, may go as far as any other.
    widest = np.max(high - low) or np.inf
    widths = np.where((low == 0) | (low == high), widest, high - low)
    return Limits(low, high, np.where(is_wild, 0.01 * reach, NEW_ROW_SLACK * widths))


def _suspects(X: FloatArray, widths: FloatArray) -> IntArray:
    """Sorting every column is slow, so a sample of the rows clears most of them."""
    sample = X[:: 1 + len(X) // 200]
    distances = np.abs(sample - np.median(sample, axis=0))
    if widths.max() > LEAP * np.median(distances.max(axis=1)):
        return np.arange(len(widths))
    varies = np.mean(distances > 0, axis=0) > 0.15
    usual = np.quantile(distances, 0.7, axis=0)
    return np.flatnonzero(varies & (widths > LEAP * usual))
