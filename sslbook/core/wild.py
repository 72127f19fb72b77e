"""Cells that are absurdly far from all the rest, such as 99999 typed for a gap.

One of them can outweigh all the other rows in a mean or a variance. So every learner
first pulls it in, to the edge of the ordinary cells.
"""

import warnings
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
N_TAIL = 20  # distances, to judge how heavy the tail is
MIN_ROWS = 10


class Limits(NamedTuple):
    """The columns that hold wild cells, and the least and greatest value for each."""

    columns: IntArray
    low: FloatArray
    high: FloatArray

    def __call__(self, X: Matrix) -> Matrix:
        """X within these limits. It is copied only if there are any."""
        if not self.columns.size:
            return X
        cells = dense(X[:, self.columns])
        if not sparse.issparse(X):
            X = X.copy()
            X[:, self.columns] = cells.clip(self.low, self.high)
            return X
        # Subtracting first, since a sum with a huge cell would lose the new value.
        places = sparse.eye_array(X.shape[1], format="csr")[self.columns]
        rest = X - sparse.csr_array(cells) @ places
        return rest + sparse.csr_array(cells.clip(self.low, self.high)) @ places

    def rows(self, X: Matrix) -> IntArray:
        """The rows of X that pass them."""
        cells = dense(X[:, self.columns])
        return np.flatnonzero(((cells < self.low) | (cells > self.high)).any(axis=1))


def ordinary_reach(distances: FloatArray, leap: float = LEAP) -> FloatArray:
    """In each row of distances, the last before a wild leap. Infinite with none.

    The heavier the tail below a leap, by Hill's estimate, the larger the leap must be.
    To cut off m distances, it must be m times larger still.
    """
    n = distances.shape[1]
    most, n_tail = int(np.ceil(MAX_SHARE * n)), min(N_TAIL, n // 3)
    top = np.sort(distances, axis=1)[:, : -most - n_tail - 2 : -1]
    with np.errstate(divide="ignore", invalid="ignore"):
        logs, m = np.log(top), np.arange(1, most + 1)
        sums, leaps = logs.cumsum(axis=1), -np.diff(logs[:, : most + 1])
        tails = (sums[:, m + n_tail - 1] - sums[:, m - 1]) / n_tail
        heaviness = tails - logs[:, m + n_tail]
    usual = np.fmin(SURPRISE * heaviness, np.log(ANY_TAIL_LEAP))
    is_wild = (leaps > np.log(m) + np.maximum(np.log(leap), usual)) & (top[:, m] > 0)
    # Several may be a rare class, which must stay apart.
    reach = top[:, m] * np.minimum(np.sqrt(m), 2)
    return np.where(is_wild, reach, np.inf).min(axis=1)


def find_limits(X: Matrix) -> Limits:
    """Judge each cell among its column, and each row's farthest among all the rows.

    Rare counts and indicators have no spread of their own, so only the second applies.
    """
    n, d = X.shape
    center, reach, farthest = np.zeros(d), np.full(d, np.inf), np.zeros(n)
    if n < MIN_ROWS:
        return Limits(np.arange(0), center[:0], center[:0])
    low, high = feature_ends(X)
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
        reach[columns[varies]] = ordinary_reach(distances[varies])
    # Standardizing puts an indicator that only one row has at √n.
    if sparse.issparse(X) or len(judged) == d:
        reach = np.minimum(reach, ordinary_reach(farthest[None], max(LEAP, np.sqrt(n))))
    wild = np.flatnonzero(np.maximum(high - center, center - low) > reach)
    return Limits(wild, (center - reach)[wild], (center + reach)[wild])


def _suspects(X: FloatArray, widths: FloatArray) -> IntArray:
    """Sorting every column is slow, so a sample of the rows clears most of them."""
    sample = X[:: 1 + len(X) // 200]
    distances = np.abs(sample - np.median(sample, axis=0))
    if widths.max() > LEAP * np.median(distances.max(axis=1)):
        return np.arange(len(widths))
    usual = np.quantile(distances, 0.85, axis=0)
    return np.flatnonzero((usual > 0) & (widths > LEAP * usual))


def limits_with_warning(X: Matrix, name: str = "X") -> Limits:
    """The limits of X, with a warning that names a cell beyond them."""
    limits = find_limits(X)
    if (rows := limits.rows(X)).size:
        cells = dense(X[rows[:1]])
        column = np.flatnonzero(cells != limits(cells))[0]
        warnings.warn(
            f"{name}[{rows[0]}, {column}] is {cells[0, column]:g}, absurdly far from "
            f"the rest. It is read as {limits(cells)[0, column]:g}."
            + f" {len(rows)} rows have such cells."
            * (len(rows) > 1),
            stacklevel=2,
        )
    return limits
