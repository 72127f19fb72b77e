"""The TSVM by descending a smoothed objective, after Chapelle and Zien (2005)."""

import numpy as np
from scipy import optimize

from sslbook.core.arrays import FloatArray, Matrix, as_floats
from sslbook.core.solvers import warn_unconverged
from sslbook.core.threads import one_blas_thread
from sslbook.tsvm.features import explicit_features
from sslbook.tsvm.losses import smooth_doubt, smooth_hat, smooth_hinge, tsvm_objective
from sslbook.tsvm.problem import Problem, Step

# On the relative fall of the objective. Early steps only have to find the valley.
ROUGH, FINE = 1e-4, 1e-11


def smooth_objective(
    w: FloatArray, b: FloatArray, X: Matrix, y: FloatArray, C: float, C_unlabeled: float
) -> tuple[float, FloatArray, FloatArray]:
    """The smoothed objective of f = Xw + b, and its gradients in w and b."""
    w = as_floats(w)
    f = X @ w + b
    hinge, hinge_slope = smooth_hinge(y * f)
    hat, hat_slope = smooth_hat(f) if f.shape[1] == 1 else smooth_doubt(f)
    losses = np.where(y != 0, C * hinge, C_unlabeled * hat)
    slopes = np.where(y != 0, C * y * hinge_slope, C_unlabeled * hat_slope)
    return np.sum(w**2) / 2 + losses.sum(), w + X.T @ slopes, slopes.sum(axis=0)


def descend(
    problem: Problem, alpha: FloatArray, f: FloatArray
) -> tuple[list[Step], int]:
    """Minimize at each C* in turn, from the SVM with these α and values f."""
    X, function = explicit_features(problem.X, problem.kernel)
    y, C, pool = problem.y, problem.C, problem.y[:, 0] == 0
    center = X.T @ (pool / pool.sum())
    w = X[~pool].T @ alpha
    # The last row is the mean of f over the pool, which the balance constraint fixes.
    mean_f = f[pool].mean(axis=0) if problem.shares is None else 2 * problem.shares - 1
    point = np.vstack([w, mean_f])

    def split(flat: FloatArray) -> tuple[FloatArray, FloatArray]:
        rows = flat.reshape(point.shape)
        return rows[:-1], rows[-1] - center @ rows[:-1]

    def objective(flat: FloatArray, cost: float) -> tuple[float, FloatArray]:
        value, for_w, for_b = smooth_objective(*split(flat), X, y, C, cost)
        for_mean = for_b if problem.shares is None else 0 * for_b
        return value, np.vstack([for_w - np.outer(center, for_b), for_mean]).ravel()

    path, n_iter = [], 0
    with one_blas_thread():  # NumPy's and SciPy's threads would fight over the cores
        for cost in problem.costs:
            is_last = cost == problem.costs[-1]
            options = {
                "maxiter": problem.max_iter,
                "maxcor": 5,
                "ftol": FINE if is_last else ROUGH,
            }
            result = optimize.minimize(
                objective, point.ravel(), (cost,), "L-BFGS-B", jac=True, options=options
            )
            point, n_iter = result.x.reshape(point.shape), n_iter + result.nit
            w, b = split(result.x)
            value = tsvm_objective(np.sum(w**2), X @ w + b, y, C, cost)
            path.append(Step(cost, value, function(w, b)))
    # Status 2, a failed line search, is harmless where only rounding is left.
    if result.status and np.abs(result.jac).max() > 1e-4 * (1 + result.fun):
        warn_unconverged("The TSVM solver", "Raise max_iter, or lower C.")
    return path, n_iter
