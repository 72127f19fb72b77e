"""Reading X: from whatever the user has to floats, dense or CSR."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from sslbook.core.arrays import Matrix

# Squared distances between values outside this range overflow or vanish.
SMALLEST, LARGEST = 1e-100, 1e100


def read_matrix(X: Any, min_rows: int = 1) -> Matrix:
    """X as finite floats. The result may share memory with X, so never write to it."""
    if isinstance(X, pd.DataFrame):
        _check_numeric_columns(X)
    X = check_array(
        X, "csr", dtype=np.float64, ensure_min_samples=min_rows, input_name="X"
    )
    if sparse.issparse(X):
        # A copy, because SciPy sorts and merges the entries of its input in place.
        X = sparse.csr_array(X, copy=True)
        X.sum_duplicates()
    size = max(X.max(), -X.min())
    if size > LARGEST or (0 < size < SMALLEST and X.shape[0] > 1):
        raise ValueError(
            f"The largest value in X has size {size:.0e}, outside the range "
            f"{SMALLEST:.0e} to {LARGEST:.0e} that distances can be computed in. "
            "Rescale X."
        )
    return X


def check_lengths(n_rows: int, n_labels: int) -> None:
    if n_rows != n_labels:
        raise ValueError(
            f"X has {n_rows:,} rows but y has {n_labels:,} entries. y needs one entry "
            "for every row of X, with NaN for the unlabeled rows."
        )


def check_order(X: Any, y: Any, names: str = "X and y") -> None:
    """Rows are matched by position, so two pandas indexes must not say otherwise."""
    if not all(isinstance(each, pd.DataFrame | pd.Series) for each in (X, y)):
        return
    if len(X) != len(y) or np.array_equal(X.index, y.index) or X.index.equals(y.index):
        return
    shared = X.index.isin(y.index)
    is_reset = any(each.index.equals(pd.RangeIndex(len(X))) for each in (X, y))
    if shared.all() or (shared.any() and not is_reset):
        raise ValueError(
            f"{names} have their rows in different orders, by their pandas indexes. "
            "Align them, as with y.loc[X.index]. If they do match by position, pass "
            "y.to_numpy()."
        )


def _check_numeric_columns(X: pd.DataFrame) -> None:
    for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
        column = column.astype(object)  # or dates would pass for numbers
        text = column[pd.to_numeric(column, errors="coerce").isna() & column.notna()]
        if len(text):
            raise ValueError(
                f"Column {name!r} of X holds text, such as {text.iloc[0]!r}. Drop it, "
                "or turn it into numbers first, for example with pandas.get_dummies."
            )
