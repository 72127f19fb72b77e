"""The harmonic function of Zhu, Ghahramani and Lafferty (2003)."""

from typing import Any

import numpy as np

from sslbook.core.arrays import FloatArray, Matrix
from sslbook.core.solvers import warn_unconverged
from sslbook.graph.base import GraphClassifier
from sslbook.graph.laplacians import laplacian
from sslbook.graph.linear_systems import solve_graph_system
from sslbook.graph.weights import in_floats


@in_floats
def harmonic_function(A: Matrix, Y: FloatArray) -> FloatArray:
    """Keep the labeled rows of Y, and solve L_uu F_u = A_ul Y_l for the others.

    A is n × n. Y is n × classes: one-hot where labeled, zero elsewhere.
    """
    pool = ~Y.any(axis=1)
    L_uu = laplacian(A)[np.ix_(pool, pool)]
    F = Y.copy()
    F[pool] = solve_graph_system(L_uu, (A @ Y)[pool])
    return F


def normalize_class_mass(F: FloatArray, Y: FloatArray) -> FloatArray:
    """Scale each column of F_u to a total in proportion to that class's labels."""
    pool = ~Y.any(axis=1, keepdims=True)
    mass = np.sum(F, axis=0, where=pool)
    return np.where(pool, F * Y.sum(axis=0) / np.where(mass > 0, mass, 1), F)


class HarmonicFunction(GraphClassifier):
    """Give each unlabeled row the weighted average of its neighbours in a graph.

    Parameters
    ----------
    affinity : {"knn", "rbf", "precomputed"}
        The graph of :func:`~sslbook.graph.knn_graph`, that of
        :func:`~sslbook.graph.rbf_graph`, or your own. With "precomputed", X is the
        n × n weight matrix in ``fit``, where an edge given in one direction counts
        in both, and the weights from new rows to those n in ``predict``.
    n_neighbors : int
        k, the neighbours of each row.
    sigma : float, optional
        σ in the edge weight exp(−‖x_i − x_j‖² / σ²). By default from the data.
    class_mass : bool
        Rescale each class so that its total over the unlabeled rows is in proportion
        to its share of the labels. That can ruin a rare class, if its share is wrong.
    unlabeled : optional
        A value of y that means "no label", beside NaN.

    Attributes
    ----------
    graph_ : array or sparse matrix of shape (n, n)
        The edge weights A.
    label_distributions_ : array of shape (n, n_classes)
        The class probabilities of the training rows.
    """

    def __init__(
        self,
        affinity: str = "knn",
        *,
        n_neighbors: int = 10,
        sigma: float | None = None,
        class_mass: bool = False,
        unlabeled: Any = None,
    ) -> None:
        super().__init__(
            affinity, n_neighbors=n_neighbors, sigma=sigma, unlabeled=unlabeled
        )
        self.class_mass = class_mass

    def _check_settings(self) -> None:
        super()._check_settings()
        if not isinstance(self.class_mass, bool | np.bool_):
            raise ValueError(
                f"class_mass must be True or False, not {self.class_mass!r}."
            )

    def _propagate(self, A: Matrix, Y: FloatArray) -> FloatArray:
        F = harmonic_function(A, Y)
        if lost := np.sum(np.abs(F.sum(axis=1) - 1) > 0.01):  # exact rows sum to 1
            warn_unconverged(
                "The graph solver",
                f"{lost:,} rows reach the labels only through edges so weak that "
                "rounding hides them. Even out the weights, as a larger sigma does.",
            )
        return normalize_class_mass(F, Y) if self.class_mass else F
