"""The settings and the record of rounds that SelfTraining and CoTraining share."""

from functools import partial
from math import ceil
from typing import Any

import numpy as np
from sklearn.base import clone

from sslbook.core.arrays import IntArray, Matrix
from sslbook.core.base import Classifier, Estimator
from sslbook.core.checks import check_choice, check_count, check_fraction
from sslbook.core.labels import UNLABELED
from sslbook.core.priors import class_shares
from sslbook.self_training.loop import Trainable, self_train
from sslbook.self_training.selection import (
    Rule,
    above_threshold,
    best_per_class,
    k_best,
)
from sslbook.supervised import LogisticRegression

CRITERIA = ("auto", "threshold", "k_best", "balanced")
DEFAULT_ROUNDS = 10
DEFAULT_THRESHOLD = 0.75


class PseudoLabeler(Classifier):
    estimator: Any
    criterion: str
    threshold: float | None
    k_best: int | None
    max_iter: int | None

    def _check_settings(self) -> None:
        check_choice("criterion", self.criterion, CRITERIA)
        if self.threshold is not None:
            check_fraction("threshold", self.threshold)
        check_count("k_best", self.k_best, optional=True)
        check_count("max_iter", self.max_iter, minimum=0, optional=True)

    def _base_learner(self) -> Any:
        if self.estimator is None:
            return LogisticRegression(warm_start=True)
        if not hasattr(self.estimator, "fit"):
            raise ValueError(f"estimator must be a classifier, not {self.estimator!r}.")
        return clone(self.estimator)

    def _rule(self, codes: IntArray) -> Rule:
        if self.threshold is not None and self.criterion in ("auto", "threshold"):
            return partial(above_threshold, threshold=self.threshold)
        if self.criterion == "threshold":
            return partial(above_threshold, threshold=DEFAULT_THRESHOLD)
        k = self.k_best or ceil(np.sum(codes == UNLABELED) / DEFAULT_ROUNDS)
        if self.criterion == "k_best":
            return partial(k_best, k=k)
        counts = np.bincount(codes[codes != UNLABELED])
        quotas = np.ceil(k * class_shares(counts) - 1e-9).astype(np.intp)
        return partial(best_per_class, quotas=quotas)

    def _run(self, learner: Trainable, codes: IntArray) -> None:
        base = self._base_learner()
        if isinstance(base, Estimator) and self.max_iter is None:
            base._check_n_labeled(len(codes))  # now, rather than in the last round
        history, self.stop_reason_ = self_train(
            learner, codes, self._rule(codes), self.max_iter
        )
        self.n_iter_ = len(history) + 1
        self.history_ = [r._replace(labels=self.classes_[r.labels]) for r in history]
        self.labeled_round_ = np.where(codes == UNLABELED, -1, 0)
        for number, adopted in enumerate(history, start=1):
            self.labeled_round_[adopted.rows] = number

    def _with_pseudo_labels(self, codes: IntArray) -> IntArray:
        codes = codes.copy()
        for adopted in self.history_:
            codes[adopted.rows] = np.searchsorted(self.classes_, adopted.labels)
        return codes

    def _transduce(self, X: Matrix, codes: IntArray) -> IntArray:
        return super()._transduce(X, self._with_pseudo_labels(codes))
