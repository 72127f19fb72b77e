"""The assignment step of k-means, when rows are tied to each other."""

import numpy as np
from scipy import optimize, sparse
from scipy.sparse.csgraph import connected_components

from sslbook.core.arrays import BoolArray, FloatArray, IntArray, Matrix, one_hot
from sslbook.core.scores import leads

SOLVER_SECONDS = 20


class Unsatisfiable(Exception):
    """The nodes that could not be kept apart, and whether that is proved."""


def improve(costs: FloatArray, links: Matrix, labels: IntArray) -> IntArray:
    """Move rows to cheaper clusters until no single move helps.

    Row i pays ``costs[i, c]`` in cluster c, plus ``links[i, j]`` for each row j there:
    a positive price for a cannot-link, and a negative one for a must-link.
    """
    labels, rows = labels.astype(np.intp), np.arange(len(labels))
    while True:
        prices = costs + links @ one_hot(labels, costs.shape[1])
        savings = prices[rows, labels] - prices.min(axis=1)
        wishing = savings > 1e-12
        if not wishing.any():
            return labels
        # Two linked rows that moved at once might undo each other's saving.
        moving = wishing & ~_outranked(savings, *links.nonzero())
        labels[moving] = prices[moving].argmin(axis=1)


def keep_apart(costs: FloatArray, cannot: Matrix, careful: bool = False) -> IntArray:
    """Give each node its cheapest cluster that no neighbour has taken; −1 if none is.

    Nodes that stand to lose most by missing their first choice go first. If
    ``careful``, those go first that are nearest to having no choice left.
    """
    labels, waiting = np.full(len(costs), -1), np.ones(len(costs), dtype=bool)
    i, j = cannot.nonzero()
    while waiting.any():
        taken = cannot @ one_hot(labels, costs.shape[1]) > 0
        prices = np.where(taken, np.inf, costs)
        waiting &= (n_choices := np.isfinite(prices).sum(axis=1)) > 0
        wish, live = prices.argmin(axis=1), waiting[i] & waiting[j]
        i, j = i[live], j[live]
        if careful:
            served = ~_outranked(np.bincount(i, minlength=len(wish)) - n_choices, i, j)
        else:
            regret, rivals = leads(-np.minimum(prices, 1e300)), wish[i] == wish[j]
            served = ~_outranked(regret, i[rivals], j[rivals])
        served &= waiting
        labels[served], waiting = wish[served], waiting & ~served
    return labels


def complete(costs: FloatArray, cannot: Matrix, labels: IntArray) -> IntArray:
    """Redo, by integer programming, each connected piece that has a node at −1."""
    piece, labels = connected_components(cannot, directed=False)[1], labels.copy()
    n_clusters = costs.shape[1]
    for number in np.unique(piece[labels < 0]):
        nodes = np.flatnonzero(piece == number)
        edges = np.column_stack(sparse.triu(cannot[nodes][:, nodes]).nonzero())
        each = sparse.eye_array(len(nodes), format="csr")
        one_cluster = sparse.kron(each, np.ones((1, n_clusters)))
        not_both = sparse.kron(
            each[edges[:, 0]] + each[edges[:, 1]], np.eye(n_clusters)
        )
        allowed = np.isfinite(costs[nodes]).ravel()
        result = optimize.milp(
            np.where(allowed, costs[nodes].ravel(), 0),
            constraints=[(one_cluster, 1, 1), (not_both, 0, 1)],
            integrality=1,
            bounds=optimize.Bounds(0, allowed),
            options={"time_limit": SOLVER_SECONDS, "mip_rel_gap": 0.05},
        )
        if result.x is None:
            raise Unsatisfiable(_knot(cannot, nodes, n_clusters), result.status == 2)
        labels[nodes] = result.x.reshape(-1, n_clusters).argmax(axis=1)
    return labels


def _knot(cannot: Matrix, nodes: IntArray, n_clusters: int) -> IntArray:
    """The nodes, less those with so few neighbours that they cannot be to blame."""
    knot = nodes
    while not (busy := (cannot[knot][:, knot] > 0).sum(axis=1) >= n_clusters).all():
        knot = knot[busy]
    return knot if knot.size else nodes


def _outranked(priority: FloatArray | IntArray, i: IntArray, j: IntArray) -> BoolArray:
    """True for each i that has a j of higher priority. In a tie, the first wins."""
    loses = (priority[j] > priority[i]) | ((priority[j] == priority[i]) & (j < i))
    return np.bincount(i[loses], minlength=len(priority)) > 0
