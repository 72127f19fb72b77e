"""The candidates: supervised learners, on features that embody each assumption."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from sslbook.core.arrays import FloatArray, Matrix, dense
from sslbook.core.functions import KernelExpansion
from sslbook.core.kernels import Kernel, kernel_variance
from sslbook.core.principal import MAX_DIRECT
from sslbook.core.scores import scores_per_class
from sslbook.safe.views import NEIGHBORS, Principal, Spectral, Units, View, Views
from sslbook.supervised.forest import grow_forest, leaf_shares
from sslbook.supervised.kernel_ridge import testable_rows
from sslbook.supervised.squared_hinge import fit_squared_hinge

SUPERVISED, PRINCIPAL, GRAPH = "labels alone", "principal axes", "graph"
FOREST, MIN_FOREST_LABELS, MAX_FOREST_FEATURES = "forest", 20, 500
RIDGES = (0.1, 1.0)
AXIS_COUNTS = (1, 2, 4, 8, 16, 32)
FILTERS = {"sharp": (0.003, 2), "soft": (0.1, 4)}  # ε and p in (L + εI)^−p


@dataclass
class Candidate:
    """A squared-hinge SVM on some columns of a view, each times its scale."""

    relies_on: str
    features: str
    view: View
    kernel: str = "linear"
    width: float = 1.0
    columns: slice = field(default_factory=lambda: slice(None))
    scales: FloatArray | None = None
    ridge: float = 1.0
    units: str = ""
    votes: float = 1

    def fit(self, viewed: Matrix, signs: FloatArray) -> None:
        """Learn from labeled rows, and measure the loss on each when it is held out."""
        self.held_out = self._learn(self._select(viewed), signs)
        losses = np.maximum(1 - signs * self.held_out, 0) ** 2
        testable = testable_rows(signs, are_signs=True)
        self.loss = float(losses[testable].mean()) if testable.any() else 1.0

    def decision(self, viewed: Matrix) -> FloatArray:
        return self.function(self._select(viewed))

    def _learn(self, Z: Matrix, signs: FloatArray) -> FloatArray:
        """Returns the held-out f."""
        kernel = Kernel.from_data(Z, self.kernel, None)
        kernel = replace(kernel, sigma=self.width * kernel.sigma)
        K = kernel.gram(Z)
        ridge = self.ridge * max(kernel_variance(K), 1e-6)
        fits = zip(*(fit_squared_hinge(K, y, ridge) for y in signs.T), strict=True)
        alpha, bias, held_out = (np.array(part).T for part in fits)
        self.function = KernelExpansion(kernel, Z.copy(), alpha, bias)
        return held_out

    def _select(self, viewed: Matrix) -> Matrix:
        Z = viewed[:, self.columns]
        return Z if self.scales is None else Z * self.scales


class Forest(Candidate):
    """Its f is a class's share of the leaves, stretched to run from −1 to 1."""

    def decision(self, viewed: Matrix) -> FloatArray:
        return self._as_f(leaf_shares(self.trees, dense(viewed)))

    def _learn(self, Z: Matrix, signs: FloatArray) -> FloatArray:
        codes = scores_per_class(signs).argmax(axis=1)
        self.trees, unseen = grow_forest(dense(Z), codes)
        return self._as_f(unseen)

    def _as_f(self, shares: FloatArray) -> FloatArray:
        return 2 * (shares[:, 1:] if shares.shape[1] == 2 else shares) - 1


def all_candidates(
    views: list[Views], n_labeled: int, evenness: float
) -> Iterator[Candidate]:
    given = views[0].units
    if n_labeled >= MIN_FOREST_LABELS and len(given.columns) <= MAX_FOREST_FEATURES:
        # It has the votes of four, as each SVM comes in several settings.
        yield Forest(SUPERVISED, "all", given, FOREST, units=given.name, votes=4)
    for units, principal, spectral in views:
        # A few rows of a rare class can place a line, and little else.
        line = Candidate(SUPERVISED, "all", units, votes=1 / evenness)
        family = [line, *_curved(units)]
        if principal and spectral:
            family += [*_principal(principal), *_graph(spectral)]
        for candidate, ridge in product(family, RIDGES):
            yield replace(candidate, units=units.name, ridge=ridge)
        if evenness < 0.99:
            yield replace(line, units=units.name, ridge=10, votes=2 / evenness - 2)


def _curved(units: Units) -> Iterator[Candidate]:
    if units.matters:
        yield Candidate(SUPERVISED, "all", units, "rbf")
    yield Candidate(SUPERVISED, "all", units, "rbf", width=2)


def _principal(view: Principal) -> Iterator[Candidate]:
    variances = view.variances
    for count, kernel in product(AXIS_COUNTS, ("linear", "rbf")):
        if count < len(variances):
            yield Candidate(PRINCIPAL, f"top {count}", view, kernel, 1, slice(count))
    if len(variances) > 1 and len(view.axes) <= MAX_DIRECT:
        scales = (variances + 0.01 * variances.mean()) ** -0.5
        yield Candidate(PRINCIPAL, "all, with equal variance", view, scales=scales)


def _graph(view: Spectral) -> Iterator[Candidate]:
    for k, (name, (epsilon, power)) in product(NEIGHBORS, FILTERS.items()):
        gains = (view.roughness[k] + epsilon) ** -power
        # Fading to 0 at the last function keeps a tie there from mattering.
        scales = np.sqrt(np.maximum(gains - (1 + 1e-6) * gains[-1], 0))
        features = f"{k} neighbours, {name}"
        yield Candidate(GRAPH, features, view, columns=view.columns(k), scales=scales)
