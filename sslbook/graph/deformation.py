"""The graph penalty folded into the kernel, in kernel form and in linear form.

Minimizing loss + λ‖f‖² + γ fᵀLf is the supervised problem loss + λ‖f‖² under a
*deformed* kernel, which depends on the ratio γ / λ.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sslbook.core.arrays import BoolArray, FloatArray, Matrix, dense, rescaled
from sslbook.core.functions import KernelExpansion, LinearFunction
from sslbook.core.kernels import Kernel
from sslbook.core.solvers import conjugate_gradients, warn_unconverged
from sslbook.graph.laplacians import apply_laplacian

MAX_DIRECT_FEATURES = 2000
TOLERANCE = 1e-6
MAX_ITER = 5000


def deform(
    K: FloatArray, LK: FloatArray, labeled: BoolArray, ratio: float
) -> tuple[FloatArray, FloatArray]:
    """The labeled block of K (I + ratio · LK)⁻¹, and the inverse's labeled columns."""
    rows = np.flatnonzero(labeled)
    Z: Matrix = np.equal.outer(np.arange(len(labeled)), rows).astype(float)
    if ratio > 0:
        system = float(ratio) * dense(LK)
        system[np.diag_indices_from(system)] += 1
        Z = np.linalg.solve(system, Z)
    return K[rows] @ Z, Z


@dataclass
class Form:
    """The rows, which of them are labeled, their graph and the plain kernel."""

    X: Matrix
    labeled: BoolArray
    A: Matrix
    kernel: Kernel

    def deformed(
        self, ratio: float, power: int
    ) -> tuple[FloatArray, Callable[..., Any]]:
        """The deformed kernel of the labeled rows, and a map from its α and b to f."""
        raise NotImplementedError


class KernelForm(Form):
    """f(x) = Σ_j α_j K(x, x_j) + b, with a term for every row. Systems are n × n."""

    K: FloatArray
    power = 0  # that of the stored LK, once there is one

    def deformed(
        self, ratio: float, power: int
    ) -> tuple[FloatArray, Callable[..., Any]]:
        if not self.power:
            self.K = self.kernel.gram(self.X)
        if power != self.power:
            self.LK, self.power = apply_laplacian(self.A, self.K, power), power
        K, Z = deform(self.K, self.LK, self.labeled, ratio)
        return K, partial(_expansion, self.kernel, self.X, Z)


class LinearForm(Form):
    """f(x) = wᵀx + b. Systems are d × d, and a sparse X stays sparse."""

    def deformed(
        self, ratio: float, power: int
    ) -> tuple[FloatArray, Callable[..., Any]]:
        """X_l (I + ratio · XᵀLX)⁻¹ X_lᵀ, with X in the kernel's units."""
        center, sigma = self.kernel.center, self.kernel.sigma
        X_l = (dense(self.X[self.labeled]) - center) / sigma
        X, _ = rescaled(self.X, center, sigma)  # L ignores where the origin is

        def smoothness(F: Matrix) -> Matrix:
            return ratio * (X.T @ apply_laplacian(self.A, F, power))

        Z: Matrix = X_l.T.copy()
        if len(Z) <= MAX_DIRECT_FEATURES:
            Z = np.linalg.solve(np.eye(len(Z)) + dense(smoothness(X)), Z)
        else:
            Z, n_iter = conjugate_gradients(
                lambda V: V + smoothness(X @ V), Z, TOLERANCE, MAX_ITER
            )
            if n_iter == MAX_ITER:
                warn_unconverged("The linear solver", "Lower graph_weight or power.")
        return X_l @ Z, partial(_line, self.kernel, Z)


def _expansion(
    kernel: Kernel, X: Matrix, Z: Matrix, alpha: FloatArray, bias: FloatArray
) -> KernelExpansion:
    return KernelExpansion(kernel, X.copy(), Z @ alpha, bias)


def _line(
    kernel: Kernel, Z: Matrix, alpha: FloatArray, bias: FloatArray
) -> LinearFunction:
    return LinearFunction.unscaled(Z @ alpha, bias, kernel.center, kernel.sigma)
