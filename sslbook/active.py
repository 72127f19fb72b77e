"""Active learning: choosing which rows to have labeled next (chapter 10)."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from sslbook.core.arrays import (
    FloatArray,
    IntArray,
    as_floats,
    as_rows,
    take_rows,
)
from sslbook.core.checks import check_choice, check_count
from sslbook.core.features import check_lengths, check_order
from sslbook.core.labels import as_column, choose_marker, has_label
from sslbook.core.scores import leads
from sslbook.graph import LabelSpreading, knn_graph
from sslbook.graph.spectrum import smoothest_functions
from sslbook.self_training.learner import beliefs

__all__ = ["choose_rows", "simulate"]
STRATEGIES = ["graph", "uncertainty", "random"]
N_FUNCTIONS, EPSILON, NOISE = 100, 0.01, 0.01


def variance_removed(U: FloatArray, Sigma: FloatArray) -> FloatArray:
    """For each row j, how much its label would lower the total variance of f.

    f = Uz, where U has orthonormal columns and z has the covariance Sigma.
    """
    shared = U @ as_floats(Sigma)  # row j is the covariance of f_j with z
    return np.sum(shared**2, axis=1) / (np.sum(shared * U, axis=1) + NOISE)


def observe(Sigma: FloatArray, u: FloatArray) -> FloatArray:
    """The covariance of z once the row whose features are u has a label."""
    shared = as_floats(Sigma) @ u
    return Sigma - np.outer(shared, shared) / (u @ shared + NOISE)


class _Chooser:
    """Reads y once. After that, ``known`` alone says which rows have a label."""

    def __init__(
        self, X: Any, y: Any, strategy: str, model: Any, random_state: int
    ) -> None:
        check_choice("strategy", strategy, STRATEGIES)
        check_order(X, y)
        self.X, self.strategy = as_rows(X), strategy
        self.model = LabelSpreading() if model is None else clone(model)
        self.rng = np.random.default_rng(random_state)
        self.y = as_column(np.full(self.X.shape[0], np.nan) if y is None else y)
        check_lengths(self.X.shape[0], len(self.y))
        settings = self.model.get_params()  # with those of a pipeline's steps
        markers = [v for k, v in settings.items() if k.split("__")[-1] == "unlabeled"]
        given = [marker for marker in markers if marker is not None]
        self.marker = given[0] if given else choose_marker(self.y)
        self.known, self.takes_gaps = has_label(self.y, self.marker), bool(markers)

    @cached_property
    def spectrum(self) -> tuple[FloatArray, FloatArray]:
        return smoothest_functions(knn_graph(self.X), N_FUNCTIONS)

    def check_enough(self, n_wanted: int) -> None:
        check_count("The number of rows to choose", n_wanted)
        if n_wanted > (n_left := np.sum(~self.known)):
            raise ValueError(
                f"{n_wanted} rows were asked for, and {n_left} lack a label."
            )

    def probabilities(self) -> FloatArray:
        """Of every row, once the model is fitted to the labels so far."""
        if self.takes_gaps:
            self.model.fit(self.X, self.y.where(self.known).to_numpy())
            if hasattr(self.model, "label_distributions_"):
                return self.model.label_distributions_
        else:
            rows = np.flatnonzero(self.known)
            self.model.fit(take_rows(self.X, rows), self.y.iloc[rows].tolist())
        return beliefs(self.model, self.X)

    def __call__(self, n: int) -> IntArray:
        self.check_enough(n)
        pool = np.flatnonzero(~self.known)
        if self.strategy == "random":
            return self.rng.choice(pool, n, replace=False)
        if self.strategy == "uncertainty":
            pool = self.rng.permutation(pool)  # or ties would go to the first rows
            lead = leads(self.probabilities())[pool]
            return pool[np.argsort(lead.round(9), kind="stable")[:n]]
        roughness, U = self.spectrum
        Sigma, chosen = np.diag(1 / (roughness + EPSILON)), np.flatnonzero(self.known)
        for row in chosen:
            Sigma = observe(Sigma, U[row])
        for _ in range(n):
            gains = variance_removed(U, Sigma)
            gains[chosen] = -1
            chosen = np.r_[chosen, np.argmax(gains >= (1 - 1e-6) * gains.max())]
            Sigma = observe(Sigma, U[chosen[-1]])
        return chosen[-n:]


def choose_rows(
    X: Any,
    y: Any,
    n: int = 1,
    strategy: str = "graph",
    *,
    model: Any = None,
    random_state: int = 0,
) -> IntArray:
    """The positions of the n unlabeled rows that are most worth labeling, best first.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix
    y : array or None
        The classes so far, with NaN for the unlabeled rows. Only "uncertainty"
        needs any.
    n : int
    strategy : {"graph", "uncertainty", "random"}
        The rows that say most about the rest of the k-NN graph; those of which the
        model is least sure; or any. Only "graph" keeps the n rows unlike each other.
    model : classifier, optional
        For "uncertainty". By default :class:`~sslbook.LabelSpreading`. Its
        ``unlabeled`` setting says how y marks a gap, under every strategy. Another
        library's classifier is fitted to the labeled rows only.
    random_state : int
        For "random", and for ties.
    """
    return _Chooser(X, y, strategy, model, random_state)(n)


def simulate(
    X: Any,
    y: Any,
    truth: Any,
    n_queries: int,
    strategy: str = "graph",
    *,
    model: Any = None,
    batch: int = 1,
    random_state: int = 0,
) -> IntArray:
    """The rows that :func:`choose_rows` asks for in turn, if ``truth`` answers.

    It asks for ``batch`` rows at a time, starting from the labels y.
    """
    check_count("batch", batch)
    check_order(X, truth, "X and truth")
    check_order(y, truth, "y and truth")
    choose, answers = _Chooser(X, y, strategy, model, random_state), as_column(truth)
    choose.check_enough(n_queries)
    check_lengths(len(choose.y), len(answers))
    if not has_label(answers, choose.marker).all():
        raise ValueError(
            "truth needs a class for every row, since any may be asked for."
        )
    labels = np.where(choose.known, choose.y.astype(object), answers.astype(object))
    choose.y, asked = pd.Series(labels).infer_objects(), np.zeros(0, dtype=np.intp)
    while len(asked) < n_queries:
        rows = choose(min(batch, n_queries - len(asked)))
        choose.known[rows], asked = True, np.r_[asked, rows]
    return asked
