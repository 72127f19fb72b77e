"""The base of classifiers that put a value on every node of a graph."""

import warnings
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.utils import Tags

from sslbook.core.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    Matrix,
    one_hot,
    row_blocks,
)
from sslbook.core.base import ProbabilisticClassifier
from sslbook.core.checks import check_choice, check_count, check_positive
from sslbook.core.kernels import squared_distances
from sslbook.core.labels import UNLABELED
from sslbook.core.neighbors import average_neighbors, nearest_neighbors
from sslbook.graph.construction import edge_weights, knn_graph, rbf_graph_and_sigma
from sslbook.graph.weights import as_undirected, check_weights


class GraphClassifier(ProbabilisticClassifier):
    """Builds the graph, has ``_propagate`` label it, and extends that to new rows."""

    def __init__(
        self,
        affinity: str = "knn",
        *,
        n_neighbors: int = 10,
        sigma: float | None = None,
        unlabeled: Any = None,
    ) -> None:
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.unlabeled = unlabeled

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        is_graph = self.affinity == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = is_graph
        return tags

    def _check_settings(self) -> None:
        check_choice("affinity", self.affinity, ["knn", "rbf", "precomputed"])
        check_count("n_neighbors", self.n_neighbors)
        check_positive("sigma", self.sigma, optional=True)

    def _read_features(self, X: Any, *, reset: bool) -> Matrix:
        X = super()._read_features(X, reset=reset)
        if self.affinity == "precomputed":
            check_weights(X)
        return X

    def _propagate(self, A: Matrix, Y: FloatArray) -> FloatArray:
        """Nonnegative class scores for each node, from one-hot labels Y."""
        raise NotImplementedError

    def _fit(self, X: Matrix, codes: IntArray) -> None:
        Y = one_hot(codes, len(self.classes_))
        self.class_prior_ = Y.sum(axis=0) / Y.sum()
        self.graph_ = A = self._build_graph(X)
        F = np.zeros_like(Y)
        reachable = self._reachable(A, codes != UNLABELED)
        subgraph = A if reachable.all() else A[reachable][:, reachable]
        F[reachable] = self._propagate(subgraph, Y[reachable])
        self.label_distributions_ = self._normalize(F, stacklevel=5)

    def _build_graph(self, X: Matrix) -> Matrix:
        if self.affinity == "precomputed":
            return as_undirected(X)
        if self.affinity == "rbf":
            A, self.sigma_ = rbf_graph_and_sigma(X, self.sigma, self.n_neighbors)
        else:
            A = knn_graph(X, self.n_neighbors, self.sigma)
        self.rows_ = X.copy()
        return A

    def _reachable(self, A: Matrix, labeled: BoolArray) -> BoolArray:
        if self.affinity != "precomputed":
            return np.ones_like(labeled)
        _, piece = connected_components(A, directed=False)
        return np.isin(piece, piece[labeled])

    def _normalize(self, F: FloatArray, stacklevel: int = 4) -> FloatArray:
        """Scale each row to sum to 1. Rows that no label reached get the prior."""
        F = np.maximum(F, 0)
        unreached = F.sum(axis=1) == 0
        if unreached.any():
            warnings.warn(
                f"{unreached.sum():,} of {len(F):,} rows have no path to a labeled "
                "row, and get the class prior. Label a row in each part of the graph.",
                stacklevel=stacklevel,
            )
            F[unreached] = self.class_prior_
        return F / F.sum(axis=1, keepdims=True)

    def _transduce(self, X: Matrix, codes: IntArray) -> IntArray:
        guesses = self.label_distributions_.argmax(axis=1)
        return np.where(codes == UNLABELED, guesses, codes)

    def _scores(self, X: Matrix) -> FloatArray:
        """The mean of the nodes' values, weighted by the edges a new row would get."""
        F = self.label_distributions_
        if self.affinity == "precomputed":
            return self._normalize(X @ F)
        if self.affinity == "rbf":
            blocks = row_blocks(X.shape[0], len(F))
            return np.vstack([self._rbf_average(X[block]) for block in blocks])
        distances, neighbors = nearest_neighbors(self.rows_, self.n_neighbors, X)
        weights = edge_weights(distances, self.sigma)
        return average_neighbors(F, neighbors, weights, distances)

    def _rbf_average(self, X: Matrix) -> FloatArray:
        squared = squared_distances(X, self.rows_)
        # Relative to the nearest node, so that a distant row's weights cannot all be 0.
        weights = np.exp(
            (squared.min(axis=1, keepdims=True) - squared) / self.sigma_**2
        )
        return self._normalize(weights @ self.label_distributions_)
