"""Rules that pick which guesses become pseudo-labels."""

from collections.abc import Callable

import numpy as np

from sslbook.core.arrays import FloatArray, IntArray

# From the guessed classes and their confidence to the positions of those chosen.
Rule = Callable[[IntArray, FloatArray], IntArray]


def above_threshold(
    guesses: IntArray, confidence: FloatArray, threshold: float
) -> IntArray:
    """Every guess whose confidence exceeds the threshold."""
    return np.flatnonzero(confidence > threshold)


def k_best(guesses: IntArray, confidence: FloatArray, k: int) -> IntArray:
    """The k most confident guesses. In a tie, earlier rows go first."""
    return np.argsort(-1.0 * confidence, kind="stable")[:k]


def best_per_class(
    guesses: IntArray, confidence: FloatArray, quotas: IntArray
) -> IntArray:
    """For each class c, the quotas[c] most confident guesses of that class."""
    ranked = k_best(guesses, confidence, len(guesses))
    chosen = [ranked[guesses[ranked] == c][:quota] for c, quota in enumerate(quotas)]
    return np.concatenate(chosen)
