"""True classes from the answers of several unreliable labelers (chapter 10)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from sslbook.core.answers import read_answers
from sslbook.core.arrays import BoolArray, FloatArray, Matrix, as_floats, one_hot
from sslbook.core.base import all_or_nothing
from sslbook.core.checks import check_count, check_nonnegative, check_positive
from sslbook.core.labels import UNLABELED
from sslbook.generative.em import climb, e_step, em_steps

PRIOR_ACCURACY = 0.7
# Imaginary answers for each true class: for each possible answer, for each unit of
# unfairness, and for each real answer that has no other beside it, or only one.
LEAST_DOUBT, DOUBT_IF_UNFAIR, DOUBT_IF_ALONE, DOUBT_IF_PAIRED = 4, 1000, 10, 0.4
FEW_COMPARISONS = 30  # after this many, a labeler's own record counts for half
CLEAR_ODDS = 3


@dataclass
class Confusions:
    """Given the true class, each labeler answers independently, in their own way.

    X has a column for each labeler and possible answer, with 1 where it was given.
    ``imagined`` is the prior: counts of answers (rows) for each true class (columns),
    in one table for all the labelers or in one for each.
    """

    imagined: FloatArray

    def fit(self, X: Matrix, V: FloatArray) -> None:
        size = V.shape[1]
        counts = (X.T @ as_floats(V)).reshape(-1, size, size) + self.imagined
        # labelers × answers × true classes
        self.log_probabilities = np.log(counts / counts.sum(axis=1, keepdims=True))

    def log_density(self, X: Matrix) -> FloatArray:
        return X @ self.log_probabilities.reshape(X.shape[1], -1)

    def log_prior(self) -> float:
        return np.sum(self.imagined * self.log_probabilities)

    def sample(self, c: int, n: int, rng: np.random.Generator) -> Matrix:
        chances = np.exp(self.log_probabilities[:, :, c])
        return rng.multinomial(1, chances, (n, len(chances))).reshape(n, -1)


def majority_vote(answers: Any, *, unlabeled: Any = None) -> NDArray[Any]:
    """Each row's commonest answer, from a table as in :class:`DawidSkene`.

    In a tie, or with no answer, the class that is commonest overall wins.
    """
    classes, X, _ = read_answers(answers, None, unlabeled)
    return classes[_standings(_votes(X, len(classes))).argmax(axis=1)]


class DawidSkene(BaseEstimator):
    """Learn by EM how each labeler errs, and weigh their answers accordingly.

    A prior holds each labeler near the accuracy that their agreement with the others
    suggests. It is stronger where the answers say less: on rows with one or two, or
    from a labeler who abstains on some classes. On such rows the majority vote stands,
    unless the answers favour another class by 3 to 1.

    Parameters
    ----------
    smoothing : float
        Further imaginary answers for each labeler and true class, 70% of them right.
    tolerance, max_iter
        As in :class:`~sslbook.generative.GenerativeEM`.
    unlabeled : optional
        A value that means "no answer", beside NaN.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    labels_ : array of shape (n,)
        Each row's likeliest class. With no answers, that is the commonest.
    label_distributions_ : array of shape (n, n_classes)
    confusions_ : array of shape (n_labelers, n_classes, n_classes)
        For each labeler and true class, the probability of each answer.
    shares_ : array of shape (n_classes,)
    objective_ : array
        The objective after each iteration.
    """

    def __init__(
        self,
        smoothing: float = 2.0,
        *,
        tolerance: float = 1e-6,
        max_iter: int = 2000,
        unlabeled: Any = None,
    ) -> None:
        self.smoothing = smoothing
        self.tolerance = tolerance
        self.max_iter = max_iter
        self.unlabeled = unlabeled

    @all_or_nothing
    def fit(self, answers: Any, y: Any = None) -> Self:
        """Learn from a table with a column for each labeler, and NaN for no answer.

        ``DataFrame.pivot`` makes one from a list of answers. y may give the true class
        of a few rows, with NaN for the rest. It holds −1 as a class only if the
        answers do.
        """
        check_positive("smoothing", self.smoothing)
        check_nonnegative("tolerance", self.tolerance)
        check_count("max_iter", self.max_iter)
        self.classes_, X, known = read_answers(answers, y, self.unlabeled)
        n, size = len(known), len(self.classes_)
        allowed = one_hot(known, size) + (known == UNLABELED)[:, None] > 0
        votes = _votes(X, size)
        voted = allowed * (votes + 0.01)
        starts = [voted / voted.sum(axis=1, keepdims=True)]
        if known.max() >= 0:  # from the known rows alone, in case most labelers err
            starts.append(one_hot(known, size))
        imagined = self.smoothing * _usual_errors(PRIOR_ACCURACY, size)
        # A known class checks an answer as well as two other labelers would.
        imagined = imagined + _steadying_prior(X, votes + 2 * one_hot(known, size))
        runs = []
        for start in starts:
            model = Confusions(imagined)
            steps = em_steps(model, X, start, allowed, np.ones(n))
            runs.append((*climb(steps, self.tolerance * n, self.max_iter), model))
        last, self.objective_, _, model = max(runs, key=lambda run: run[0].objective)
        self.shares_, R, _ = last
        rash = _rash_rows(model, X, R) & (known == UNLABELED)
        R[rash] = e_step(
            _standings(votes)[rash] * np.log(CLEAR_ODDS * max(size - 1, 1))
        )[0]
        self.label_distributions_, self.labels_ = R, self.classes_[R.argmax(axis=1)]
        self.confusions_ = np.exp(model.log_probabilities).transpose(0, 2, 1)
        self.n_iter_ = len(self.objective_)
        return self


def _usual_errors(accuracy: Any, n_classes: int) -> FloatArray:
    """The confusions of a labeler who is that often right, and has no habits."""
    return np.where(np.eye(n_classes), accuracy, (1 - accuracy) / max(n_classes - 1, 1))


def _steadying_prior(X: Matrix, votes: FloatArray) -> FloatArray:
    """More imaginary answers for each labeler: the more, the less the real ones tell.

    EM can judge a labeler only on rows of every class, and beside two others, since
    where just two disagree either may be wrong.
    """
    size, n_others = votes.shape[1], votes.sum(axis=1) - 1
    each = np.where(n_others > 0, 1 / np.maximum(n_others, 1), 0)
    # Labelers × their answer × what the others said, counting each row once.
    seen = (X.T @ (each[:, None] * votes)).reshape(-1, size, size)
    seen -= (X.T @ each).reshape(-1, size, 1) * np.eye(size)
    own, alone, paired = (
        (X.T @ (1.0 * rows)).reshape(-1, size)
        for rows in (n_others >= 0, n_others == 0, n_others == 1)
    )
    doubt = DOUBT_IF_UNFAIR * _unfairness(seen.sum(axis=1), own.sum(axis=0) - own + 1)
    accuracy = _accuracies(np.trace(seen, 0, 1, 2), seen.sum(axis=(1, 2)), doubt, size)
    doubt += np.sum(LEAST_DOUBT + DOUBT_IF_ALONE * alone + DOUBT_IF_PAIRED * paired, 1)
    return doubt[:, None, None] * _usual_errors(accuracy[:, None, None], size)


def _unfairness(seen: FloatArray, overall: FloatArray) -> FloatArray:
    """How far each row of counts is from its overall shares: χ², beyond chance."""
    fair = overall * (seen.sum(axis=1) / overall.sum(axis=1))[:, None]
    chi_squared = np.sum((seen - fair) ** 2 / (fair + 0.5), axis=1)
    return np.maximum(chi_squared - seen.shape[1], 0)


def _accuracies(
    agreed: FloatArray, compared: FloatArray, doubt: FloatArray, n_classes: int
) -> FloatArray:
    """A first guess at each labeler's accuracy, from their agreement with others."""
    usual, chance = (agreed.sum() + 1) / (compared.sum() + 2), 1 / max(n_classes, 2)
    typical = chance + np.sqrt(max(usual - chance, 0) * (1 - chance))
    typical = max(typical, PRIOR_ACCURACY)
    surplus = (agreed - usual * compared) / (compared + doubt + FEW_COMPARISONS)
    return np.clip(typical + surplus * (1 - chance) / (typical - chance), 0.05, 0.99)


def _rash_rows(model: Confusions, X: Matrix, R: FloatArray) -> BoolArray:
    """Where R leaves the vote on weak evidence, from labelers who are hard to judge."""
    rows, size = np.arange(len(R)), R.shape[1]
    ours, voted = R.argmax(axis=1), _standings(_votes(X, size)).argmax(axis=1)
    real = X.sum(axis=0).reshape(-1, size).sum(axis=1)
    mostly_imagined = X @ np.repeat(model.imagined.sum(axis=(1, 2)) - real, size) > 0
    evidence = model.log_density(X)
    is_weak = evidence[rows, ours] - evidence[rows, voted] < np.log(CLEAR_ODDS)
    return (ours != voted) & mostly_imagined & is_weak


def _standings(votes: FloatArray) -> FloatArray:
    """The votes, plus less than one for being common, which settles ties."""
    return votes + votes.sum(axis=0) / (1 + votes.sum())


def _votes(X: Matrix, n_classes: int) -> FloatArray:
    return X @ np.tile(np.eye(n_classes), (X.shape[1] // n_classes, 1))
