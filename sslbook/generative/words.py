"""Naive Bayes class-conditionals, for documents as rows of word counts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sslbook.core.arrays import FloatArray, Matrix, as_floats
from sslbook.core.threads import product


@dataclass
class Multinomial:
    """Each word of a document is an independent draw from its class's vocabulary.

    The prior adds ``smoothing`` imaginary uses of every word to every class.
    """

    smoothing: float
    length: int = 100  # of the documents that it samples

    def fit(self, X: Matrix, V: FloatArray) -> None:
        counts = product(X.T, as_floats(V)) + self.smoothing  # words × classes
        self.log_probabilities = np.log(counts / counts.sum(axis=0))

    def log_density(self, X: Matrix) -> FloatArray:
        return product(X, self.log_probabilities)

    def log_prior(self) -> float:
        return self.smoothing * self.log_probabilities.sum()

    def sample(self, c: int, n: int, rng: np.random.Generator) -> Matrix:
        probabilities = np.exp(self.log_probabilities[:, c])
        words = rng.choice(len(probabilities), n * self.length, p=probabilities)
        documents = np.repeat(np.arange(n), self.length)
        shape = n, len(probabilities)
        return sparse.csr_array((np.ones(len(words)), (documents, words)), shape)


@dataclass
class Bernoulli:
    """Each word is in a document (1) or not (0), independently of the others.

    The prior adds ``prior_rows`` imaginary documents to every class, of which
    ``smoothing`` have the word. ``prior_rows`` may be a column, one for each word.
    """

    smoothing: float
    prior_rows: float | FloatArray

    def fit(self, X: Matrix, V: FloatArray) -> None:
        V = as_floats(V)
        present = (product(X.T, V) + self.smoothing) / (V.sum(axis=0) + self.prior_rows)
        self.log_probabilities, self.log_absent = np.log(present), np.log1p(-present)

    def log_density(self, X: Matrix) -> FloatArray:
        # Start from a document with no words, so that X can stay sparse.
        log_odds = self.log_probabilities - self.log_absent
        return self.log_absent.sum(axis=0) + product(X, log_odds)

    def log_prior(self) -> float:
        without = self.prior_rows - self.smoothing
        return np.sum(
            self.smoothing * self.log_probabilities + without * self.log_absent
        )

    def sample(self, c: int, n: int, rng: np.random.Generator) -> Matrix:
        present = np.exp(self.log_probabilities[:, c])
        rows = [
            sparse.csr_array([rng.random(len(present)) < present]) for _ in range(n)
        ]
        return sparse.vstack(rows, format="csr", dtype=float)
