"""The TSVM by switching labels around an SVM solver, after Joachims (1999)."""

import numpy as np

from sslbook.core.arrays import FloatArray
from sslbook.core.functions import KernelExpansion
from sslbook.core.solvers import warn_unconverged
from sslbook.supervised.svm_dual import solve_svm_dual
from sslbook.tsvm.losses import hinge_loss
from sslbook.tsvm.problem import Problem, Step


def best_labels(f: FloatArray, n_positive: int | None) -> FloatArray:
    """The labels with the least hinge loss: the signs of f, or +1 for its top n."""
    if n_positive is None:
        return np.where(f > 0, 1.0, -1.0)
    labels = np.full(len(f), -1.0)
    labels[np.argsort(-1.0 * f, kind="stable")[:n_positive]] = 1
    return labels


def switch_labels(problem: Problem, f: FloatArray) -> list[Step]:
    """At each C*, refit the SVM and switch labels by turns, until no switch helps."""
    X, K, y = problem.X.copy(), problem.kernel.gram(problem.X), problem.y[:, 0].copy()
    pool = y == 0
    n_positive = (
        None if problem.shares is None else round(problem.shares[0] * pool.sum())
    )
    y[pool] = best_labels(f[pool], n_positive)
    alpha, path = np.zeros(len(y)), []
    for cost in problem.costs:
        costs = np.where(pool, cost, problem.C)
        for _ in range(problem.max_iter):
            alpha, b, _ = solve_svm_dual(K, y, costs, start=alpha)
            f = K @ alpha + b
            objective = float(alpha @ K @ alpha / 2 + costs @ hinge_loss(y * f))
            model = KernelExpansion(problem.kernel, X, alpha[:, None], np.array([b]))
            path.append(Step(cost, objective, model, y.copy()))
            switched = best_labels(f[pool], n_positive)
            if np.sum(hinge_loss(y * f)[pool] - hinge_loss(switched * f[pool])) < 1e-9:
                break
            y[pool] = switched
        else:
            warn_unconverged("Label switching", "Raise max_iter.")
    return path
