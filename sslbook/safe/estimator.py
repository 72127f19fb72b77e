"""A weighted vote of candidates that rest on different assumptions."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import softmax
from sklearn.utils import compute_class_weight

from sslbook.core.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    Matrix,
    one_hot,
    row_blocks,
)
from sslbook.core.base import ProbabilisticClassifier
from sslbook.core.checks import check_choice, check_dense_size, check_positive
from sslbook.core.labels import UNLABELED, has_classmate
from sslbook.core.priors import class_shares
from sslbook.core.scores import scores_per_class, signs_of
from sslbook.core.threads import blas_threads_for
from sslbook.datasets.splits import choose_labeled
from sslbook.safe.candidates import (
    GRAPH,
    PRINCIPAL,
    SUPERVISED,
    Candidate,
    all_candidates,
)
from sslbook.safe.repeats import without_repeats
from sslbook.safe.views import all_views

MAX_LABELED = 5000
# With more labels than this, a sample of them picks the finalists.
SCREENING_LABELS, N_FINALISTS = 300, 6


def weigh(
    losses: FloatArray, supervised: BoolArray, n_tested: int, evenness: float = 1.0
) -> FloatArray:
    """Weights in proportion to loss^(−1.5 √n), and double for supervised candidates.

    With a rare class the evenness is below 1: n counts for less, and they for more.
    """
    evidence = -1.5 * np.sqrt(evenness * n_tested) * np.log(losses + 1e-3)
    return softmax(evidence + np.log(2 / evenness) * supervised)


class SafeSSL(ProbabilisticClassifier):
    """Try several assumptions, and trust each as far as held-out labels bear it out.

    The candidates are SVMs on the features as given, on the principal axes of all
    the rows, and on the smoothest functions of their graph, and a forest of trees.
    They vote, weighted by their loss on held-out labels. It is safe on average, not by
    guarantee: a few labels can favour the wrong candidate by luck.

    Parameters
    ----------
    class_weight : None, "balanced" or dict
        With None, it aims at accuracy, and may never predict a rare class. With
        "balanced", its predictions and probabilities suppose equally common classes.
        A dict from classes to weights multiplies their odds.
    unlabeled : optional
        A value of y that means "no label", beside NaN.

    Attributes
    ----------
    reliance_ : Series
        The total weight of "labels alone", "principal axes" and "graph".
    candidates_ : DataFrame
        Each candidate, with its held-out loss and its weight, least loss first.
    """

    def __init__(
        self,
        *,
        class_weight: str | dict[Any, float] | None = None,
        unlabeled: Any = None,
    ) -> None:
        self.class_weight = class_weight
        self.unlabeled = unlabeled

    def _check_settings(self) -> None:
        if isinstance(self.class_weight, dict):
            for name, weight in self.class_weight.items():
                check_positive(f"class_weight[{name!r}]", weight)
        elif self.class_weight is not None:
            check_choice("class_weight", self.class_weight, ["balanced"])

    def _check_n_labeled(self, n_labeled: int) -> None:
        check_dense_size(
            n_labeled,
            "A kernel matrix of the labels",
            "Use LogisticRegression or SVM: with so many, unlabeled rows add little.",
            MAX_LABELED,
        )

    def _fit(self, X: Matrix, codes: IntArray) -> None:
        self._check_n_labeled(int(np.sum(codes != UNLABELED)))
        self._codes = codes = without_repeats(X, codes)
        labeled = np.flatnonzero(codes != UNLABELED)
        with blas_threads_for(X.size // 4):
            self._views = all_views(X, len(self.classes_))
        shares = class_shares(np.bincount(codes[labeled]))
        self._evenness = len(shares) ** 2 / np.sum(1 / shares)
        candidates = list(all_candidates(self._views, len(labeled), self._evenness))
        if len(labeled) > (n_sample := max(SCREENING_LABELS, 3 * len(self.classes_))):
            sample = choose_labeled(codes, n_sample, np.random.default_rng(0))
            self._weigh(candidates, X, codes, np.flatnonzero(sample))
            candidates = _finalists(candidates)
        weights = self._weigh(candidates, X, codes, labeled)
        self._members = list(zip(weights, candidates, strict=True))
        held_out = np.tensordot(weights, [c.held_out for c in candidates], 1)
        self._held_out = scores_per_class(held_out)
        self._sharpness = _calibrate(self._held_out, codes[labeled])
        self._shift = np.log(self._class_weights())
        self._report()

    def _class_weights(self) -> FloatArray:
        if self.class_weight == "balanced":
            # Bayes' rule, with even shares in place of those that the vote believes in.
            return 1 / softmax(self._sharpness * self._held_out, axis=1).mean(axis=0)
        classes = self.classes_
        return compute_class_weight(self.class_weight, classes=classes, y=classes)

    def _weigh(
        self, candidates: list[Candidate], X: Matrix, codes: IntArray, rows: IntArray
    ) -> FloatArray:
        signs = signs_of(codes[rows], len(self.classes_))
        viewed = {view: view(X[rows], rows) for view in {c.view for c in candidates}}
        with blas_threads_for(len(rows) ** 2):
            for candidate in candidates:
                candidate.fit(viewed[candidate.view], signs)
        weights = weigh(
            np.array([c.loss for c in candidates]),
            np.array([c.relies_on == SUPERVISED for c in candidates]),
            int(has_classmate(codes[rows]).sum()),
            self._evenness,
        )
        weights *= [c.votes for c in candidates]
        return weights / weights.sum()

    def _report(self) -> None:
        columns = ["relies_on", "units", "features", "kernel", "width", "ridge", "loss"]
        table = pd.DataFrame(
            [[*(getattr(c, name) for name in columns), w] for w, c in self._members],
            columns=[*columns, "weight"],
        )
        self.candidates_ = table.sort_values("loss", kind="stable", ignore_index=True)
        totals = table.groupby("relies_on")["weight"].sum()
        self.reliance_ = totals.reindex([SUPERVISED, PRINCIPAL, GRAPH], fill_value=0.0)

    def _vote(self, X: Matrix, training: bool = False) -> FloatArray:
        """The weighted mean of the candidates' f, with a column for each class."""
        votes, positions = [], np.arange(X.shape[0])
        members = [(w, c) for w, c in self._members if w > 1e-6]
        for block in row_blocks(X.shape[0], 4000):
            rows = positions[block] if training else None
            viewed = {
                view: view(X[block], rows) for view in {c.view for _, c in members}
            }
            votes.append(sum(w * c.decision(viewed[c.view]) for w, c in members))
        return scores_per_class(np.vstack(votes))

    def _logits(self, votes: FloatArray) -> FloatArray:
        return self._sharpness * votes + self._shift

    def _scores(self, X: Matrix) -> FloatArray:
        return softmax(self._logits(self._vote(X)), axis=1)

    def _transduce(self, X: Matrix, codes: IntArray) -> IntArray:
        guesses = self._logits(self._vote(X, training=True)).argmax(axis=1)
        return np.where(codes == UNLABELED, guesses, codes)


def _finalists(candidates: list[Candidate]) -> list[Candidate]:
    """The best, and the best supervised ones, which gain most from more labels."""
    ranked = sorted(candidates, key=lambda c: c.loss)
    supervised = [c for c in ranked[N_FINALISTS:] if c.relies_on == SUPERVISED]
    return ranked[:N_FINALISTS] + supervised[:2]


def _calibrate(held_out: FloatArray, codes: IntArray) -> float:
    """The factor on f under which the held-out labels are most probable.

    Each label is doubted by 1 / (n + 2), so that a few right ones prove little.
    """
    n_classes = held_out.shape[1]
    testable = has_classmate(codes)
    f, n = held_out[testable], testable.sum()
    targets = (n * one_hot(codes[testable], n_classes) + 2 / n_classes) / (n + 2)

    def slope(sharpness: float) -> float:
        return float(np.vdot(softmax(sharpness * f, axis=1) - targets, f))

    low, high = 0.2, 20.0
    if n == 0:
        return 1.0
    if slope(low) >= 0 or slope(high) <= 0:
        return low if slope(low) >= 0 else high
    return float(brentq(slope, low, high))
