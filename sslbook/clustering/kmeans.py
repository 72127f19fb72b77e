"""k-means with must-links, cannot-links and seeds."""

import warnings
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import ClusterMixin

from sslbook.clustering.assignment import Unsatisfiable
from sslbook.clustering.constraints import linked_groups, read_pairs
from sslbook.clustering.loop import Round, first_centers, lloyd
from sslbook.clustering.rule import Rule, schedules
from sslbook.core.arrays import (
    FloatArray,
    IntArray,
    Matrix,
    center_and_spread,
    rescaled,
)
from sslbook.core.base import Estimator, all_or_nothing
from sslbook.core.checks import check_count, check_positive
from sslbook.core.features import check_lengths, check_order
from sslbook.core.kernels import squared_distances
from sslbook.core.labels import read_labels
from sslbook.core.solvers import warn_unconverged
from sslbook.core.threads import blas_threads_for


class ConstrainedKMeans(ClusterMixin, Estimator):
    """k-means that is told which rows belong together, and which do not.

    Parameters
    ----------
    n_clusters : int
    penalty : float, optional
        By default every constraint is kept, or ``fit`` raises an error that names the
        rows. With a penalty they are soft: breaking one costs that many times the
        mean squared distance of the rows from their mean. Try 0.3 for noisy ones.
    n_init : int
        How many starts to take the best of.
    max_iter : int
        The most rounds from one start.
    random_state : int, optional
        The seed of the starts.

    Attributes
    ----------
    labels_ : array of shape (n,)
        Each row's cluster. None is left empty while rows are free to fill it.
    seed_classes_ : array
        The classes of ``seeds``, whose clusters are 0, 1, 2, … in this order.
    cluster_centers_ : array of shape (n_clusters, d)
    broken_ : array of shape (n_broken, 2)
        The pairs whose soft constraint was not kept.
    history_ : list
        The ``centers``, ``labels`` and ``cost`` of each round of the best start, with
        the cost in the units of ``penalty``.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        penalty: float | None = None,
        n_init: int = 3,
        max_iter: int = 300,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.penalty = penalty
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    @all_or_nothing
    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        must_link: Any = None,
        cannot_link: Any = None,
        seeds: Any = None,
    ) -> Self:
        """Cluster the rows of X. As in scikit-learn's clusterers, y is ignored.

        The links are lists of pairs of row numbers, counted from 0. ``seeds`` holds a
        class for a few rows, and NaN for the rest: each of two or more classes gets a
        cluster, which its seeds never leave.
        """
        for name in ("n_clusters", "n_init", "max_iter"):
            check_count(name, getattr(self, name))
        check_positive("penalty", self.penalty, optional=True)
        if y is not None and pd.isna(np.asarray(y)).any():
            raise ValueError("y is ignored. Pass a few labels as seeds=.")
        check_order(X, seeds, "X and seeds")
        X = self._read_features(X, reset=True)
        n, codes = X.shape[0], self._read_seeds(seeds, X.shape[0])
        must = read_pairs("must_link", must_link, n)
        cannot = read_pairs("cannot_link", cannot_link, n)
        if self.penalty:
            links = cannot - must
            links -= sparse.diags_array(links.diagonal())
            rule = Rule(np.arange(n), links, codes, sparse.triu(must, 1).sum())
        else:
            rule = Rule(linked_groups(must, cannot, codes), cannot, codes)
        center, spread = center_and_spread(X)
        X, origin = rescaled(X, center, spread)
        with blas_threads_for(X.size):
            best = self._best_start(X, rule)
        self.history_ = [r._replace(centers=r.centers * spread + origin) for r in best]
        self.cluster_centers_, self.labels_, _ = self.history_[-1]
        self.n_iter_, self.broken_ = len(best), _broken(self.labels_, must, cannot)
        if (n_found := len(np.unique(self.labels_))) < self.n_clusters:
            warnings.warn(
                f"The rows fill only {n_found} of {self.n_clusters} clusters, since "
                "the rest are identical or tied together. Lower n_clusters.",
                stacklevel=3,
            )
        return self

    def predict(self, X: Any) -> IntArray:
        """The nearest centre to each row. New rows have no constraints."""
        X = self._read_new_features(X)
        return squared_distances(X, self.cluster_centers_).argmin(axis=1)

    def _read_seeds(self, seeds: Any, n: int) -> IntArray:
        if n < self.n_clusters:
            raise ValueError(
                f"n_samples={n} is fewer than n_clusters={self.n_clusters}."
            )
        codes, self.seed_classes_ = np.full(n, -1), np.array([])
        if seeds is not None:
            labels = read_labels(seeds)
            codes, self.seed_classes_ = labels.codes, labels.classes
        check_lengths(n, len(codes))
        if codes.max() >= self.n_clusters:
            raise ValueError(f"seeds has {codes.max() + 1} classes. Raise n_clusters.")
        return codes

    def _best_start(self, X: Matrix, rule: Rule) -> list[Round]:
        rng, runs = np.random.default_rng(self.random_state), []
        by_chance = rule.seeds.max() + 1 < self.n_clusters
        for _ in range(self.n_init if by_chance else 1):
            centers = first_centers(X, rule.seeds, self.n_clusters, rng)
            try:
                for penalties in schedules(self.penalty):
                    runs.append(self._run(X, centers, rule, penalties))
            except Unsatisfiable as failure:
                nodes, proved = failure.args
                rows = np.flatnonzero(np.isin(rule.group, rule.tied[nodes])).tolist()
                raise ValueError(
                    f"{'There is no' if proved else 'We found no'} way to keep the "
                    f"constraints and any seeds of rows {rows[:20]}"
                    f"{'…' * (len(rows) > 20)} with n_clusters={self.n_clusters}. "
                    "Remove some, or set penalty= to make the constraints soft."
                ) from None
        if len(best := min(runs, key=lambda run: run[-1].cost)) > self.max_iter:
            warn_unconverged("k-means", "Raise max_iter.")
        return best[: self.max_iter]

    def _run(
        self, X: Matrix, centers: FloatArray, rule: Rule, penalties: list[float]
    ) -> list[Round]:
        labels = None
        for penalty in penalties:
            rounds = lloyd(X, centers, partial(rule.assign, penalty=penalty), labels)
            run = list(islice(rounds, self.max_iter + 1))
            centers, labels, _ = run[-1]
        return run


def _broken(labels: IntArray, must: Matrix, cannot: Matrix) -> IntArray:
    together, apart = (
        np.column_stack(sparse.triu(A).nonzero()) for A in (must, cannot)
    )
    split, joined = (np.diff(labels[pairs])[:, 0] != 0 for pairs in (together, apart))
    return np.vstack([together[split], apart[~joined]])
