"""The k-means loop, for any assignment step, and the centres that it starts from."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sslbook.core.arrays import (
    FloatArray,
    IntArray,
    Matrix,
    as_floats,
    dense,
    one_hot,
    squared_norms,
)

# From the squared distances and the last labels, if any: new labels, and their cost.
Assign = Callable[[FloatArray, IntArray | None], tuple[IntArray, float]]


class Round(NamedTuple):
    centers: FloatArray
    labels: IntArray
    cost: float


def lloyd(
    X: Matrix, centers: FloatArray, assign: Assign, labels: IntArray | None = None
) -> Iterator[Round]:
    """Assign the rows, move each centre to the mean of its rows, and repeat."""
    X, centers = as_floats(X), as_floats(centers)
    squared_distances, before = distances_from(X), None
    while True:
        labels, cost = assign(squared_distances(centers), labels)
        yield Round(centers, labels, cost)
        if before is not None and np.array_equal(labels, before):
            return
        members, before = one_hot(labels, len(centers)).T, labels
        sizes = members.sum(axis=1, keepdims=True)
        centers = np.where(sizes > 0, members @ X / np.maximum(sizes, 1), centers)


def first_centers(
    X: Matrix, seeds: IntArray, n_clusters: int, rng: np.random.Generator
) -> FloatArray:
    """The seeded classes' means, and then rows that are far from the centres so far."""
    members, squared_distances = one_hot(seeds, seeds.max() + 1).T, distances_from(X)
    centers = members @ X / members.sum(axis=1, keepdims=True)
    nearest = squared_distances(centers).min(axis=1, initial=1e30)
    while len(centers) < n_clusters:
        nearest = np.maximum(nearest, 1e-30)  # even identical rows can be drawn
        tried = dense(X[rng.choice(len(nearest), 4, p=nearest / nearest.sum())])
        after = np.minimum(nearest[:, None], squared_distances(tried))
        best = after.sum(axis=0).argmin()
        centers, nearest = np.vstack([centers, tried[best]]), after[:, best]
    return centers


def distances_from(X: Matrix) -> Callable[[FloatArray], FloatArray]:
    """The map from centres to squared distances, which measures the rows only once."""
    lengths = squared_norms(X)[:, None]
    return lambda centers: lengths + X @ (-2 * centers.T) + squared_norms(centers)
