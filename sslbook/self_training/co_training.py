"""Co-training: two learners, each on its own view of the rows, teach each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from sslbook.core.arrays import FloatArray, IntArray, Matrix, one_hot
from sslbook.core.base import ProbabilisticClassifier
from sslbook.self_training.base import PseudoLabeler
from sslbook.self_training.learner import Learner, PseudoLabels, beliefs, guess
from sslbook.self_training.selection import Rule


@dataclass
class LearnerPair:
    """Two learners that share one growing set of labels."""

    first: Learner
    second: Learner

    def fit(self, rows: IntArray, codes: IntArray) -> None:
        self.first.fit(rows, codes)
        self.second.fit(rows, codes)

    def nominate(self, pool: IntArray, select: Rule) -> PseudoLabels:
        """Both nominate. Where they pick the same row, the more confident one wins."""
        both = self.first.nominate(pool, select), self.second.nominate(pool, select)
        rows, guesses, confidence = map(np.concatenate, zip(*both, strict=True))
        ranked = np.argsort(-confidence, kind="stable")
        _, first_mentions = np.unique(rows[ranked], return_index=True)
        kept = ranked[first_mentions]
        return PseudoLabels(rows[kept], guesses[kept], confidence[kept])


class CoTraining(PseudoLabeler, ProbabilisticClassifier):
    """Self-training with two learners that see different columns of X.

    Each round, both learners adopt their confident guesses into one shared set of
    labels. A prediction multiplies their probabilities and divides by the class
    prior, which is Bayes' rule for views that are independent given the class.
    But if the learners have a decision rule of their own, such as a moved threshold,
    then a class that both predict stands.
    The other parameters and attributes are those of :class:`SelfTraining`, and
    the criterion applies to each view.

    Parameters
    ----------
    views : pair, optional
        The columns of each view: positions, a slice, a boolean mask or the column
        names of a DataFrame. By default the first and the second half.

    Attributes
    ----------
    estimators_ : list
        The fitted learner of each view.
    views_ : list
        The column positions of each view.
    """

    def __init__(
        self,
        views: Sequence[Any] | None = None,
        estimator: Any = None,
        *,
        criterion: str = "auto",
        threshold: float | None = None,
        k_best: int | None = None,
        max_iter: int | None = None,
        unlabeled: Any = None,
    ) -> None:
        self.views = views
        self.estimator = estimator
        self.criterion = criterion
        self.threshold = threshold
        self.k_best = k_best
        self.max_iter = max_iter
        self.unlabeled = unlabeled

    def _fit(self, X: Matrix, codes: IntArray) -> None:
        self.views_ = self._read_views(X.shape[1])
        self.estimators_ = [self._base_learner(), self._base_learner()]
        learners = (Learner(*view, self.classes_) for view in self._each_view(X))
        self._run(LearnerPair(*learners), codes)
        counts = np.bincount(self._with_pseudo_labels(codes)[self.labeled_round_ >= 0])
        self.class_prior_ = counts / counts.sum()
        self._has_own_rule = any(
            np.any(guess(*view, self.classes_) != beliefs(*view).argmax(axis=1))
            for view in self._each_view(X)
        )

    def predict_proba(self, X: Any) -> FloatArray:
        """The two learners' probabilities, combined by Bayes' rule."""
        return self._combine(self._read_new_features(X))

    def _scores(self, X: Matrix) -> FloatArray:
        P = self._combine(X)
        if not self._has_own_rule:
            return P
        first, second = (guess(*view, self.classes_) for view in self._each_view(X))
        return np.where((first == second)[:, None], one_hot(first, P.shape[1]), P)

    def _combine(self, X: Matrix) -> FloatArray:
        # The floor keeps two certain learners that disagree from giving 0 / 0.
        evidence = sum(np.log(beliefs(*view) + 1e-12) for view in self._each_view(X))
        return softmax(evidence - np.log(self.class_prior_), axis=1)

    def _each_view(self, X: Matrix) -> Iterator[tuple[Any, Matrix]]:
        """Each learner, with its columns of X."""
        return zip(self.estimators_, (X[:, view] for view in self.views_), strict=True)

    def _read_views(self, d: int) -> list[IntArray]:
        if d < 2:
            raise ValueError("X has 1 feature(s), and two views need at least two.")
        if self.views is None:
            return np.array_split(np.arange(d), 2)
        if not hasattr(self.views, "__len__") or len(self.views) != 2:
            raise ValueError(
                "views must be two groups of columns, such as ([0, 1], [2, 3])."
            )
        return [self._columns(view, d) for view in self.views]

    def _columns(self, view: Any, d: int) -> IntArray:
        if not isinstance(view, slice):
            names = getattr(self, "feature_names_in_", [])
            positions = {name: m for m, name in enumerate(names)}
            view = [positions.get(key, key) for key in np.atleast_1d(view).tolist()]
        try:
            columns = np.arange(d)[view]
        except (IndexError, TypeError) as error:
            raise ValueError(
                f"views names a column that X, with {d} columns, lacks: {view!r}."
            ) from error
        if len(columns) == 0:
            raise ValueError("Each of the two views needs at least one column.")
        return columns
