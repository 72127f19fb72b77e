"""Self-training as an estimator."""

from typing import Any

from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import validate_data

from sslbook.core.arrays import FloatArray, IntArray, Matrix, as_rows, one_hot
from sslbook.core.base import Estimator
from sslbook.self_training.base import PseudoLabeler
from sslbook.self_training.learner import Learner, guess


class SelfTraining(PseudoLabeler):
    """Refit a classifier on its own confident predictions, round after round.

    Parameters
    ----------
    estimator : classifier, optional
        Any classifier or pipeline with ``predict_proba`` or ``decision_function``.
        Guesses and predictions are those of its own ``predict``. By default
        :class:`LogisticRegression`.
    threshold : float, optional
        Adopt every guess whose confidence exceeds this. Without probabilities,
        confidence is the sigmoid of the best score's lead over the next.
    criterion : {"auto", "threshold", "k_best", "balanced"}
        Each round adopts every guess above ``threshold`` (0.75 unless given), or
        the ``k_best`` most confident, or ``k_best`` shared among the classes in the
        proportions of the given labels, evened out as far as chance can explain
        them and rounded up. "auto" is "threshold" if you give one. Otherwise it is
        "balanced", under which one class is least likely to swallow the others.
    k_best : int, optional
        How many rows "k_best" and "balanced" adopt in a round; neither looks at
        ``threshold``. By default a tenth of the unlabeled rows.
    max_iter : int, optional
        The most rounds to run. By default there is no limit.
    unlabeled : optional
        A value of y that means "no label", beside NaN.

    Attributes
    ----------
    estimator_ : classifier
        The base learner, fitted to the labels and all the pseudo-labels.
    history_ : list
        For each round, the ``rows``, ``labels`` and ``confidence`` that it adopted.
    labeled_round_ : array of shape (n,)
        The round that labeled each row: 0 for given labels, −1 for never.
    stop_reason_ : {"all_labeled", "none_confident", "max_iter"}
        No row was left, no guess passed the threshold, or the rounds ran out.
    transduction_ : array of shape (n,)
        Each row's label or pseudo-label; failing those, its final prediction.
    n_iter_ : int
        How often the base learner was fitted: one more than the rounds.
    """

    def __init__(
        self,
        estimator: Any = None,
        threshold: float | None = None,
        *,
        criterion: str = "auto",
        k_best: int | None = None,
        max_iter: int | None = None,
        unlabeled: Any = None,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.criterion = criterion
        self.k_best = k_best
        self.max_iter = max_iter
        self.unlabeled = unlabeled

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._base_learner()).input_tags
        return tags

    @available_if(lambda self: self._learner_has("predict_proba"))
    def predict_proba(self, X: Any) -> FloatArray:
        """The base learner's class probabilities."""
        X = self._read_new_features(X)
        return self.estimator_.predict_proba(X)

    @available_if(lambda self: self._learner_has("decision_function"))
    def decision_function(self, X: Any) -> FloatArray:
        """The base learner's decision function."""
        X = self._read_new_features(X)
        return self.estimator_.decision_function(X)

    def _learner_has(self, method: str) -> bool:
        is_fitted = hasattr(self, "estimator_")
        return hasattr(self.estimator_ if is_fitted else self._base_learner(), method)

    def _read_features(self, X: Any, *, reset: bool) -> Matrix:
        if isinstance(self._base_learner(), Estimator):
            return super()._read_features(X, reset=reset)
        # Another library's learner may want column names, gaps or raw text.
        X = as_rows(X)
        if X.ndim == 2:
            validate_data(self, X, reset=reset, skip_check_array=True)
        return X

    def _fit(self, X: Matrix, codes: IntArray) -> None:
        self.estimator_ = self._base_learner()
        self._run(Learner(self.estimator_, X, self.classes_), codes)

    def _scores(self, X: Matrix) -> FloatArray:
        return one_hot(guess(self.estimator_, X, self.classes_), len(self.classes_))
