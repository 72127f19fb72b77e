"""Label spreading, of Zhou, Bousquet, Lal, Weston and Schölkopf (2003)."""

from typing import Any

from scipy import sparse

from sslbook.core.arrays import FloatArray, Matrix
from sslbook.core.checks import check_fraction, check_positive
from sslbook.graph.base import GraphClassifier
from sslbook.graph.laplacians import normalized_laplacian
from sslbook.graph.linear_systems import solve_fading_system
from sslbook.graph.weights import in_floats


@in_floats
def label_spreading(A: Matrix, Y: FloatArray, alpha: float) -> FloatArray:
    """The limit of F ← αSF + (1 − α)Y, which solves (I − αS) F = (1 − α) Y."""
    identity = sparse.eye_array(len(Y))
    S = identity - normalized_laplacian(A)
    return solve_fading_system(identity - alpha * S, (1 - alpha) * Y)


class LabelSpreading(GraphClassifier):
    """Spread the labels through a graph, letting them fade with each step.

    Labels are not held fixed, so ``label_distributions_`` may overrule one that
    its neighbourhood contradicts; ``transduction_`` still repeats the given labels.
    The other parameters and attributes are those of :class:`HarmonicFunction`.

    Parameters
    ----------
    alpha : float
        α, between 0 and 1: the share of a row's score that comes from its
        neighbours. Labels travel for about 1 / (1 − α) steps.
    """

    def __init__(
        self,
        affinity: str = "knn",
        *,
        alpha: float = 0.9,
        n_neighbors: int = 10,
        sigma: float | None = None,
        unlabeled: Any = None,
    ) -> None:
        super().__init__(
            affinity, n_neighbors=n_neighbors, sigma=sigma, unlabeled=unlabeled
        )
        self.alpha = alpha

    def _check_settings(self) -> None:
        super()._check_settings()
        check_positive("alpha", self.alpha)
        check_fraction("alpha", self.alpha)

    def _propagate(self, A: Matrix, Y: FloatArray) -> FloatArray:
        return label_spreading(A, Y, self.alpha)
