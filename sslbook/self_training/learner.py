"""Any classifier, seen the way that the self-training loop needs it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, softmax

from sslbook.core.arrays import FloatArray, IntArray, Matrix, take_rows
from sslbook.core.labels import safe_names
from sslbook.core.scores import scores_per_class
from sslbook.self_training.selection import Rule

CONFIDENCE_METHODS = ("predict_proba", "decision_function")


class PseudoLabels(NamedTuple):
    """What one round added: positions in X, their labels, and the confidence."""

    rows: IntArray
    labels: NDArray[Any]
    confidence: FloatArray


def beliefs(estimator: Any, X: Matrix) -> FloatArray:
    """Class probabilities, or a stand-in for them made from the decision function.

    The stand-in gives the best class 1 / (1 + exp(−lead)), where lead is its
    advantage over the runner-up, so a threshold means the same for any number of
    classes. It ranks rows well, and is not calibrated.
    """
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    scores = scores_per_class(np.asarray(estimator.decision_function(X)))
    if not _scores_each_class(estimator, scores.shape[1]):
        # Whatever the columns mean, large values lie far from the boundaries.
        sure = expit(np.abs(scores).mean(axis=1, keepdims=True))
        guessed = np.asarray(estimator.predict(X))[:, None] == estimator.classes_
        return np.where(guessed, sure, (1 - sure) / (guessed.shape[1] - 1))
    top_two = np.argsort(-scores, axis=1, kind="stable")[:, :2]
    shares = softmax(np.take_along_axis(scores, top_two, axis=1), axis=1)
    result = np.zeros(scores.shape)
    np.put_along_axis(result, top_two, shares, axis=1)
    return result


def guess(estimator: Any, X: Matrix, classes: NDArray[Any]) -> IntArray:
    """The codes of the estimator's own predictions, which need not be the likeliest."""
    return pd.Index(safe_names(classes)).get_indexer(np.ravel(estimator.predict(X)))


def _scores_each_class(estimator: Any, n_columns: int) -> bool:
    """False if the columns are something else, such as one for each pair of classes."""
    n_classes = len(getattr(estimator, "classes_", range(n_columns)))
    # Three classes make three pairs, so there the number of columns cannot tell.
    settings = getattr(estimator, "best_estimator_", estimator).get_params()
    shapes = [v for name, v in settings.items() if name.endswith("function_shape")]
    by_pairs = n_classes == 3 and "ovo" in shapes
    return n_columns == n_classes and not by_pairs


@dataclass
class Learner:
    """A classifier together with the rows that it learns from."""

    estimator: Any
    X: Matrix
    classes: NDArray[Any]

    def fit(self, rows: IntArray, codes: IntArray) -> None:
        self.estimator.fit(take_rows(self.X, rows), safe_names(self.classes)[codes])
        # Only now can we ask, since some classifiers gain these methods in fitting.
        if not any(hasattr(self.estimator, name) for name in CONFIDENCE_METHODS):
            raise ValueError(
                f"{type(self.estimator).__name__} has neither predict_proba nor "
                "decision_function, so it cannot say which guesses are confident."
            )

    def nominate(self, pool: IntArray, select: Rule) -> PseudoLabels:
        """Guess a class for each row of the pool, and keep what the rule picks."""
        X = take_rows(self.X, pool)
        guesses = guess(self.estimator, X, self.classes)
        confidence = beliefs(self.estimator, X)[np.arange(len(pool)), guesses]
        chosen = select(guesses, confidence)
        return PseudoLabels(pool[chosen], guesses[chosen], confidence[chosen])
