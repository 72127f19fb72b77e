"""The EM loop, for any class-conditional distribution."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from sslbook.core.arrays import BoolArray, FloatArray, Matrix
from sslbook.core.solvers import warn_unconverged

# Keeps a component that has lost all its rows from dividing by zero.
LEAST_WEIGHT = 1e-20


@runtime_checkable
class ClassConditional(Protocol):
    """The distributions p(x | c), for all the classes c at once."""

    def fit(self, X: Matrix, V: FloatArray) -> None:
        """Maximize Σ_ic V[i, c] log p(x_i | c) + log_prior(), or just raise it."""

    def log_density(self, X: Matrix) -> FloatArray:
        """log p(x_i | c), with a row for each i and a column for each c."""

    def log_prior(self) -> float:
        """The log prior of the fitted parameters, up to a constant; 0 for none."""

    def sample(self, c: int, n: int, rng: np.random.Generator) -> Matrix:
        """Draw n rows from p(x | c)."""


class Step(NamedTuple):
    """Where EM stands after an M step and the E step that follows it."""

    shares: FloatArray
    responsibilities: FloatArray
    objective: float


def e_step(log_joint: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Bayes' rule: from log p(x_i, c) to r_ic = p(c | x_i), and log p(x_i)."""
    top = log_joint.max(axis=1, keepdims=True).astype(float)
    R = np.exp(log_joint - top)  # the largest is 1, so the sum cannot underflow
    total = R.sum(axis=1, keepdims=True)
    R /= total
    return R, (top + np.log(total))[:, 0]


def m_step(conditional: ClassConditional, X: Matrix, V: FloatArray) -> FloatArray:
    """Fit p(x | c) to the rows, weighted by column c of V. Returns the shares π_c."""
    V = np.maximum(V, LEAST_WEIGHT)
    conditional.fit(X, V)
    totals = V.sum(axis=0)
    return totals / totals.sum()


def em_steps(
    conditional: ClassConditional,
    X: Matrix,
    R: FloatArray,
    allowed: BoolArray,
    row_weights: FloatArray,
) -> Iterator[Step]:
    """Alternate the two steps, from the responsibilities R, for as long as asked.

    Row i may belong to c only if ``allowed[i, c]``, which holds a labeled row to
    its label. ``row_weights`` is 1 for a labeled row and ω for an unlabeled one.
    """
    barred = np.where(allowed, 0, -np.inf)
    while True:
        shares = m_step(conditional, X, R * row_weights[:, None])
        log_joint = barred + np.log(shares)
        log_joint += conditional.log_density(X)
        R, log_likelihoods = e_step(log_joint)
        objective = float(row_weights @ log_likelihoods + conditional.log_prior())
        yield Step(shares, R, objective)


def climb(
    steps: Iterator[Step], least_gain: float, max_iter: int
) -> tuple[Step, FloatArray, str]:
    """The last step, the objective after each, and the reason for stopping."""
    objective = [-np.inf]
    for step in islice(steps, max_iter):
        _check_ascent(objective[-1], step.objective)
        objective.append(step.objective)
        if objective[-1] - objective[-2] <= least_gain:
            return step, np.array(objective[1:]), "converged"
    warn_unconverged("EM", "Raise max_iter or the tolerance.")
    return step, np.array(objective[1:]), "max_iter"


def _check_ascent(before: float, after: float) -> None:
    """The guarantee of EM, which only a faulty conditional can break."""
    if not np.isfinite(after):
        raise ValueError(
            f"The objective is {after}. The conditional must give every row a finite "
            "log density: check that it suits X, and that a prior keeps it from log 0."
        )
    if after < before - 1e-4 * (1 + abs(before)):
        warnings.warn(
            f"The objective fell from {before:.6g} to {after:.6g}. The conditional's "
            "fit does not maximize its own log_density plus log_prior.",
            stacklevel=6,
        )
