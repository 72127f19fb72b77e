"""Array types, and the few operations that differ between dense and sparse X."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

FloatArray: TypeAlias = NDArray[np.float64]
IntArray: TypeAlias = NDArray[np.intp]
BoolArray: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a 2-D NumPy array or a SciPy CSR array

BLOCK_ENTRIES = 2**23


def row_blocks(n_rows: int, entries_per_row: int) -> Iterator[slice]:
    """Cut the rows into blocks whose temporary arrays stay small."""
    step = max(1, BLOCK_ENTRIES // max(1, entries_per_row))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def dense(A: Matrix) -> FloatArray:
    return A.toarray() if sparse.issparse(A) else A


def as_floats(A: Any) -> Matrix:
    """A as floats, since sums of booleans and of small integers go wrong silently."""
    if sparse.issparse(A):
        return sparse.csr_array(A, dtype=float)
    return np.asarray(A, dtype=float)


def take_rows(X: Matrix, rows: IntArray) -> Matrix:
    if isinstance(X, np.ndarray) and X.flags.c_contiguous:
        return X.take(rows, axis=0)  # several times quicker than X[rows] for short rows
    return X.iloc[rows] if isinstance(X, pd.DataFrame | pd.Series) else X[rows]


def stack_rows(parts: list[Matrix]) -> Matrix:
    return (
        sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.vstack(parts)
    )


def as_rows(X: Any) -> Matrix:
    """X in a form that ``take_rows`` can index, with its contents left unchecked."""
    if isinstance(X, pd.DataFrame | pd.Series):
        return X
    if sparse.issparse(X):
        return X.tocsr()
    is_text = isinstance(X, list) and any(isinstance(row, str) for row in X)
    return np.asarray(X, dtype=object if is_text else None)


def squared_norms(X: Matrix) -> FloatArray:
    """‖x‖² of each row."""
    if sparse.issparse(X):
        return X.multiply(X).sum(axis=1)
    return np.einsum("ij,ij->i", X, X)


def feature_ends(X: Matrix) -> FloatArray:
    """The least value of each feature, and the greatest: 2 × d."""
    return np.vstack([dense(X.min(axis=0)), dense(X.max(axis=0))])


def varying(low: FloatArray, high: FloatArray) -> IntArray:
    """The features whose ends differ by more than rounding; if none do, the first."""
    varies = high - low > 1e-14 * np.abs(high)
    return np.flatnonzero(varies) if varies.any() else np.array([0])


def mean_and_variance(X: Matrix) -> tuple[FloatArray, FloatArray]:
    if sparse.issparse(X):
        return mean_variance_axis(X, axis=0)
    mean, blocks = X.mean(axis=0), row_blocks(len(X), 128 * X.shape[1])
    squares = sum(squared_norms((X[block] - mean).T) for block in blocks)
    return mean, np.divide(squares, len(X))


def center_and_spread(X: Matrix) -> tuple[FloatArray, float]:
    """The mean row, and the root mean squared distance to it (1 if that is 0).

    The spread is the unit of length of every default in the library.
    """
    center, variances = mean_and_variance(X)
    spread = float(np.sqrt(variances.sum()))
    only_rounding = spread <= 1e-14 * np.abs(center).max()
    return center, 1.0 if only_rounding else spread


def subtract_row(X: Matrix, row: FloatArray) -> Matrix:
    """X − row for a sparse X, which stays sparse where the row is 0."""
    return X - sparse.csr_array(row[None])[np.zeros(X.shape[0], dtype=int)]


def rescaled(
    X: Matrix, center: FloatArray, unit: float, out: FloatArray | None = None
) -> tuple[Matrix, FloatArray]:
    """(X − origin) / unit, and that origin. A dense result can be put in ``out``.

    The origin is the center, but 0 in a sparse X's mostly empty columns.
    """
    if sparse.issparse(X):
        filled = np.bincount(X.indices, minlength=X.shape[1]) > X.shape[0] / 2
        center = center * filled
        moved = subtract_row(X, center)
    else:
        moved = np.subtract(X, center, out=out)
    moved /= unit
    return moved, center


def one_hot(codes: IntArray, n_classes: int | np.integer) -> FloatArray:
    """One column a class. The row of an unlabeled point is all zeros."""
    return (codes[:, None] == np.arange(n_classes)).astype(float)
