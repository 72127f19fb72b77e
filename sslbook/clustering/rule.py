"""Hard or soft constraints, as the assignment step that the k-means loop calls."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sslbook.clustering.assignment import complete, improve, keep_apart
from sslbook.core.arrays import BoolArray, FloatArray, IntArray, Matrix, one_hot

GENTLE = 0.02


def schedules(penalty: float | None) -> list[list[float]]:
    """The penalties to go through: at once, and rising from a gentle one.

    The first can overturn a grouping, and the second cannot freeze must-linked rows
    where they began.
    """
    if penalty is None:
        return [[np.inf]]
    gentler = [p for p in GENTLE * 3.0 ** np.arange(5) if p < penalty]
    return [[penalty], [*gentler, penalty]] if gentler else [[penalty]]


@dataclass
class Rule:
    """The assignment step. Each group of rows moves as one."""

    group: IntArray
    links: Matrix  # between groups
    seeds: IntArray
    n_must_links: float = 0  # soft ones, each of which is paid for unless it is kept

    def __post_init__(self) -> None:
        n = len(self.group)
        self.members = sparse.csr_array((np.ones(n), (self.group, np.arange(n))))
        self.first_rows = np.unique(self.group, return_index=True)[1]
        links = self.members @ self.links @ self.members.T
        self.tied = np.unique(links.nonzero()[0])
        self.links = links[self.tied][:, self.tied]

    def assign(
        self, squared: FloatArray, before: IntArray | None, penalty: float
    ) -> tuple[IntArray, float]:
        """Labels and their cost. An infinite penalty makes the constraints hard."""
        if (seeded := np.flatnonzero(self.seeds >= 0)).size:
            elsewhere = self.seeds[seeded, None] != np.arange(squared.shape[1])
            squared[seeded] += np.where(elsewhere, np.inf, 0)
        costs = self.members @ squared
        labels, broken = costs.argmin(axis=1), 0.0
        if self.tied.size:
            last = None if before is None else before[self.first_rows[self.tied]]
            labels[self.tied], broken = self._settle(costs[self.tied], last, penalty)
        paid = costs[np.arange(len(costs)), labels]
        for empty in np.flatnonzero(np.bincount(labels, minlength=costs.shape[1]) == 0):
            labels[self._worst_placed(labels, paid)] = empty
        return labels[self.group], paid.sum() + broken

    def _worst_placed(self, labels: IntArray, paid: FloatArray) -> BoolArray:
        """The groups to start an empty cluster with: those that now pay the most.

        They take their must-links along, and leave no other cluster empty. So once
        the centre has moved to them, the cost cannot have risen.
        """
        i, j = (self.tied[ends] for ends in (self.links < 0).nonzero())
        kept, n = labels[i] == labels[j], len(labels)
        ties = sparse.csr_array((np.ones(kept.sum()), (i[kept], j[kept])), (n, n))
        piece = connected_components(ties, directed=False)[1]
        bill = np.bincount(piece, paid)
        bill[piece[self.group[self.seeds >= 0]]] = 0
        bill[piece[np.bincount(piece)[piece] == np.bincount(labels)[labels]]] = 0
        return (piece == bill.argmax()) & (bill.max() > 1e-12)

    def _settle(
        self, costs: FloatArray, last: IntArray | None, penalty: float
    ) -> tuple[IntArray, float]:
        rows = np.arange(len(costs))
        if np.isfinite(penalty):
            links = penalty * self.links
            labels = improve(
                costs, links, costs.argmin(axis=1) if last is None else last
            )
            together = (links @ one_hot(labels, costs.shape[1]))[rows, labels]
            return labels, together.sum() / 2 + penalty * self.n_must_links
        labels = keep_apart(costs, self.links)
        if labels.min() < 0:
            labels = keep_apart(costs, self.links, careful=True)
        if last is None:
            return complete(costs, self.links, labels), 0
        # Greed can fail or lose ground, and the last labels still keep every rule.
        if labels.min() < 0 or costs[rows, labels].sum() > costs[rows, last].sum():
            labels = improve(costs, 1e200 * self.links, last)
        return labels, 0
