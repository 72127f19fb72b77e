"""A forest of extremely randomized trees, all grown together a level at a time.

It finds the thresholds and the few telling columns of a table, which kernels blur.
"""

from typing import NamedTuple

import numpy as np

from sslbook.core.arrays import BoolArray, FloatArray, IntArray

N_TREES = 100
MAX_DEPTH = 24


class Level(NamedTuple):
    """The nodes of one depth. Those that split have two children each in the next."""

    shares: FloatArray  # of the classes, among the node's rows
    feature: IntArray
    threshold: FloatArray
    first_child: IntArray  # −1 for a leaf


def grow_forest(X: FloatArray, codes: IntArray) -> tuple[list[Level], FloatArray]:
    """The forest, and each row's class shares in the trees that never saw it."""
    n, n_classes, rng = len(X), int(codes.max()) + 1, np.random.default_rng(0)
    # Sorted, so that the order of the rows does not matter.
    drawn = np.lexsort([codes, *X.T])[rng.integers(n, size=(N_TREES, n))]
    rows, nodes = drawn.ravel(), np.repeat(np.arange(N_TREES), n)
    forest: list[Level] = []
    while rows.size:
        counts = _class_counts(nodes, codes[rows], n_classes)
        feature, threshold, gain = _best_splits(
            X, rows, nodes, codes[rows], counts, rng
        )
        splits = (gain > 1e-9) & (len(forest) < MAX_DEPTH)
        first_child = np.where(splits, 2 * np.cumsum(splits) - 2, -1)
        shares = counts / counts.sum(axis=1, keepdims=True)
        forest.append(level := Level(shares, feature, threshold, first_child))
        rows, nodes = rows[splits[nodes]], nodes[splits[nodes]]
        nodes = _children(level, X, rows, nodes)
        order = np.argsort(nodes, kind="stable")
        rows, nodes = rows[order], nodes[order]
    unseen = np.ones((N_TREES, n), dtype=bool)
    np.put_along_axis(unseen, drawn, False, axis=1)
    return forest, leaf_shares(forest, X, unseen)


def leaf_shares(
    forest: list[Level], X: FloatArray, asked: BoolArray | None = None
) -> FloatArray:
    """The classes' shares in each row's leaf, averaged over the trees that it asks."""
    nodes, rows = np.nonzero(np.ones((N_TREES, len(X))) if asked is None else asked)
    totals = np.zeros((len(X), forest[0].shares.shape[1]))
    for level in forest:
        ends = level.first_child[nodes] < 0
        for c, shares in enumerate(level.shares.T):
            totals[:, c] += np.bincount(rows[ends], shares[nodes[ends]], len(X))
        rows, nodes = rows[~ends], nodes[~ends]
        nodes = _children(level, X, rows, nodes)
    return totals / totals.sum(axis=1, keepdims=True)


def _children(level: Level, X: FloatArray, rows: IntArray, nodes: IntArray) -> IntArray:
    goes_right = X[rows, level.feature[nodes]] > level.threshold[nodes]
    return level.first_child[nodes] + goes_right


def _best_splits(
    X: FloatArray,
    rows: IntArray,
    nodes: IntArray,
    codes: IntArray,
    counts: FloatArray,
    rng: np.random.Generator,
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Of several random cuts of each node, the one that lowers Gini's impurity most."""

    def purity(counts: FloatArray) -> FloatArray:
        return np.sum(counts**2, axis=1) / np.maximum(counts.sum(axis=1), 1)

    starts = np.flatnonzero(np.diff(nodes, prepend=-1))  # the rows are sorted by node
    best = np.zeros((3, len(counts)))
    for _ in range(int(4 * np.sqrt(X.shape[1])) + 2):
        feature = rng.integers(X.shape[1], size=len(counts))
        values = X[rows, feature[nodes]]
        low, high = (end.reduceat(values, starts) for end in (np.minimum, np.maximum))
        threshold = low + rng.random(len(counts)) * (high - low)
        right = _class_counts(nodes, codes, counts.shape[1], values > threshold[nodes])
        gain = purity(right) + purity(counts - right) - purity(counts)
        best = np.where(gain > best[2] + 1e-9, [feature, threshold, gain], best)
    return best[0].astype(np.intp), best[1], best[2]


def _class_counts(
    nodes: IntArray, codes: IntArray, n_classes: int, which: BoolArray | None = None
) -> FloatArray:
    counts = np.bincount(n_classes * nodes + codes, which, n_classes * (nodes[-1] + 1))
    return counts.reshape(-1, n_classes).astype(float)
