"""Checks of a weight matrix, and of labels on it, that the user brings."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from scipy import sparse

from sslbook.core.arrays import FloatArray, Matrix, as_floats, dense


def in_floats(method: Callable[..., FloatArray]) -> Callable[..., FloatArray]:
    """Let a method of A and Y take any numbers, dense or sparse, and a vector as Y."""

    @wraps(method)
    def converted(A: Any, Y: Any, *settings: Any, **options: Any) -> FloatArray:
        A, Y = as_floats(A), dense(as_floats(Y))
        if A.min() < 0:
            raise ValueError("A holds edge weights, which must be 0 or more.")
        if not np.isfinite(Y).all():
            raise ValueError("Y must be finite. Write zeros in the unlabeled rows.")
        return method(A, Y.reshape(len(Y), -1), *settings, **options).reshape(Y.shape)

    return converted


def check_weights(A: Matrix) -> None:
    if A.min() < 0:
        raise ValueError(
            "Negative values in data: with affinity='precomputed', X holds edge "
            "weights, which must be 0 or more."
        )


def as_undirected(A: Matrix) -> Matrix:
    """The weights as a symmetric matrix. An edge given one way counts both ways."""
    if A.shape[0] != A.shape[1]:
        raise ValueError(
            "With affinity='precomputed', X must be the square matrix of edge "
            f"weights between all the rows, but its shape is {A.shape}."
        )
    A = sparse.csr_array(A)
    # A loop says nothing about labels, and in D − A it would drown the weak edges.
    A = A - sparse.diags_array(A.diagonal())
    return A.maximum(A.T)
