"""Gaussian class-conditionals.

The prior acts as ``prior_rows`` imaginary rows in each class, whose features are
independent and have ``prior_variances``. So every covariance can be inverted.
"""

from dataclasses import dataclass

import numpy as np

from sslbook.core.arrays import FloatArray, Matrix, as_floats
from sslbook.core.checks import check_choice
from sslbook.generative.covariances import factor_step, ppca_covariance
from sslbook.generative.quadratic import second_moments, whitened_distances

CORRELATED = ["tied", "full", "ppca", "factor"]
LOG_2PI = np.log(2 * np.pi)
TIE_BREAK = 1e-7


@dataclass
class DiagonalGaussian:
    """Independent features, which in a spherical Gaussian share one variance."""

    prior_variances: FloatArray
    prior_rows: float
    spherical: bool = False

    def fit(self, X: Matrix, V: FloatArray) -> None:
        X, totals = as_floats(X), V.sum(axis=0)[:, None]
        self.means = V.T @ X / totals
        scatter = V.T @ X**2 - totals * self.means**2
        imagined = self.prior_rows * self.prior_variances
        self.covariances = (scatter + imagined) / (totals + self.prior_rows)
        if self.spherical:
            self.covariances[:] = self.covariances.mean(axis=1, keepdims=True)

    def log_density(self, X: Matrix) -> FloatArray:
        X, means, variances = as_floats(X), self.means, self.covariances
        constants = np.sum(means**2 / variances + np.log(variances) + LOG_2PI, axis=1)
        return (means / variances @ X.T - 0.5 / variances @ X.T**2).T - constants / 2

    def log_prior(self) -> float:
        misfit = np.log(self.covariances) + self.prior_variances / self.covariances
        return -self.prior_rows / 2 * misfit.sum()

    def sample(self, c: int, n: int, rng: np.random.Generator) -> FloatArray:
        deviations = np.sqrt(self.covariances[c])
        return rng.normal(self.means[c], deviations, (n, len(deviations)))


@dataclass
class Gaussian:
    """Correlated features. The family is "full", "tied", "ppca" or "factor"."""

    prior_variances: FloatArray
    prior_rows: float
    family: str = "full"
    n_factors: int = 1

    def __post_init__(self) -> None:
        check_choice("family", self.family, CORRELATED)

    def fit(self, X: Matrix, V: FloatArray) -> None:
        X, V = as_floats(X), as_floats(V)
        totals = V.sum(axis=0)[:, None, None]
        self.means = V.T @ X / totals[:, 0]
        if self.family == "tied":
            between = totals[:, 0].T * self.means.T @ self.means
            V, totals = V.sum(axis=1)[:, None], totals.sum()
        else:
            between = totals * self.means[:, :, None] * self.means[:, None, :]
        scatter = second_moments(X, V) - between
        imagined = np.diag(self.prior_rows * self.prior_variances)
        S = (scatter + imagined) / (totals + self.prior_rows)
        self.covariances = self._best_in_family(S)
        # TᵀT is the inverse of the covariance, so Tx has independent features.
        self.whiteners = np.linalg.inv(np.linalg.cholesky(self.covariances))

    def log_density(self, X: Matrix) -> FloatArray:
        X, constants = as_floats(X), self._log_determinants() + X.shape[1] * LOG_2PI
        return -0.5 * (whitened_distances(X, self.means, self.whiteners) + constants)

    def log_prior(self) -> float:
        traces = np.sum(self.whiteners**2 @ self.prior_variances, axis=1)
        return -self.prior_rows / 2 * np.sum(self._log_determinants() + traces)

    def sample(self, c: int, n: int, rng: np.random.Generator) -> FloatArray:
        covariance = self.covariances[0 if self.family == "tied" else c]
        return rng.multivariate_normal(self.means[c], covariance, n, method="cholesky")

    def _best_in_family(self, S: FloatArray) -> FloatArray:
        if self.family == "ppca":
            # Few rows leave variances that tie: let the later column win, not rounding.
            S = S * (1 + np.diag(np.linspace(0, TIE_BREAK, S.shape[1])))
            return np.array([ppca_covariance(S_c, self.n_factors) for S_c in S])
        if self.family == "factor":
            if not hasattr(self, "noises"):
                self.noises = np.diagonal(S, 0, 1, 2).copy()
            for c, noise in enumerate(self.noises):
                S[c], self.noises[c] = factor_step(S[c], noise, self.n_factors)
        return S

    def _log_determinants(self) -> FloatArray:
        return -2 * np.log(np.diagonal(self.whiteners, 0, 1, 2)).sum(axis=1)
