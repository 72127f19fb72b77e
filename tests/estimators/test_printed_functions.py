"""The functions that chapters print give one answer, however the numbers are held."""

from functools import partial
from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from sslbook import graph
from sslbook.active import observe, variance_removed
from sslbook.clustering import improve, keep_apart, lloyd
from sslbook.core.arrays import dense
from sslbook.crowds import Confusions
from sslbook.deep.losses import confident_targets, cross_entropy
from sslbook.deep.network import Network
from sslbook.generative.covariances import ppca_covariance
from sslbook.generative.em import e_step, m_step
from sslbook.generative.gaussian import DiagonalGaussian, Gaussian
from sslbook.generative.words import Bernoulli, Multinomial
from sslbook.self_training import above_threshold, best_per_class, k_best
from sslbook.tsvm import continuous, losses, switching

CHAIN = np.eye(5, k=1) + np.eye(5, k=-1)
ENDS = np.array([[1.0, 0], [0, 0], [0, 0], [0, 0], [0, 1]])
BITS = np.array(
    [[1.0, 0, 1, 0], [1, 1, 0, 0], [0, 1, 1, 1], [0, 0, 1, 1], [0, 1, 0, 1]]
)
V, F = np.eye(2)[[0, 0, 1, 1, 1]], np.array([0.0, 1, 1, 0, 1])
SPREAD = partial(graph.label_spreading, alpha=0.9)
ON_GRAPHS = [graph.harmonic_function, graph.poisson_scores, SPREAD]


def density(model, X, V):
    model.fit(X, V)
    return model.log_density(X)


def second_round(X, centers):
    rounds = lloyd(X, centers, lambda D, _: (D.argmin(axis=1), D.min(axis=1).sum()))
    return list(islice(rounds, 2))[-1]


def backpropagate(X, Y):
    network = Network([4, 3, 2], np.random.default_rng(0))
    network.parameters += 0.01
    return network.gradient(X, partial(cross_entropy, Y))


# A function and its arguments, of which the first may also be sparse.
MATRICES = [
    *((method, CHAIN, ENDS) for method in ON_GRAPHS),
    (graph.laplacian, CHAIN),
    (graph.normalized_laplacian, CHAIN),
    (graph.knn_graph, BITS),
    (graph.rbf_graph, BITS),
    (lambda LK, K, known: graph.deform(K, LK, known, 2), CHAIN, np.eye(5), F),
    (partial(density, DiagonalGaussian(np.ones(4), 1)), BITS, V),
    (partial(density, Gaussian(np.ones(4), 1)), BITS, V),
    (partial(density, Multinomial(1)), BITS, V),
    (partial(density, Confusions(np.ones((2, 2)))), BITS, V),
    (partial(m_step, Multinomial(1)), BITS, V),
    (second_round, BITS, BITS[:2]),
    (lambda links, costs, labels: improve(costs, links, labels), CHAIN, V, F),
    (lambda links, costs: keep_apart(costs, links), CHAIN, V),
    (
        lambda X, w: continuous.smooth_objective(w, 0, X, V[:, :1], 1, 1),
        BITS,
        V[1:, :1],
    ),
    (backpropagate, BITS, V),
]
ARRAYS = [
    (losses.hinge_loss, F),
    (losses.hat_loss, F),
    (losses.smooth_hinge, F),
    (losses.smooth_hat, F),
    (lambda f, y: losses.tsvm_objective(1, f, y, 1, 1), F[:, None], V[:, :1]),
    (partial(switching.best_labels, n_positive=2), F),
    (e_step, BITS),
    (partial(ppca_covariance, n_factors=1), np.eye(3) + np.eye(3)[::-1] * [1, 0, 1]),
    (lambda V: density(Bernoulli(1, 2), BITS > 0, V), V),
    (lambda confidence: above_threshold(F, confidence, 0.5), F),
    (lambda confidence: k_best(F, confidence, 2), F),
    (lambda confidence: best_per_class(F, confidence, [1, 1]), F),
    (confident_targets, V),
    (variance_removed, BITS, np.ones((4, 4))),
    (observe, np.ones((4, 4)), BITS[0]),
]


def assert_same(found, expected):
    parts = [r if isinstance(r, tuple) else (r,) for r in (found, expected)]
    for a, b in zip(*parts, strict=True):
        assert_allclose(dense(a), dense(b), atol=1e-9)


@pytest.mark.parametrize(("kind", "size"), [(int, -3), (bool, 1), (np.uint8, 200)])
@pytest.mark.parametrize("case", MATRICES + ARRAYS)
def test_integers_and_booleans_count_as_floats(case, kind, size):
    function, first, *others = case
    if size > 0 or any(case is each for each in ARRAYS[:7]):
        first = size * first
    found = function(*(A.astype(kind) for A in (first, *others)))
    assert_same(found, function(first, *others))


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csr_matrix])
@pytest.mark.parametrize("case", MATRICES)
def test_sparse_and_dense_agree(case, kind):
    function, first, *others = case
    assert_same(function(kind(first.astype(int)), *others), function(first, *others))


@pytest.mark.parametrize("A", [CHAIN, sparse.coo_array(CHAIN), CHAIN.tolist()])
@pytest.mark.parametrize("method", ON_GRAPHS)
def test_signed_labels_give_the_difference_of_the_two_classes(method, A):
    expected = method(CHAIN, ENDS) @ [1, -1]
    assert_allclose(method(A, [1, 0, 0, 0, -1]), expected, atol=1e-9)
    column = sparse.csr_array(ENDS @ [[1], [-1]])
    assert_allclose(method(A, column)[:, 0], expected, atol=1e-9)


def test_signed_labels_spread_to_the_known_values():
    expected = [0.168, 0.107, 0, -0.107, -0.168]
    assert_allclose(SPREAD(CHAIN, [1, 0, 0, 0, -1]), expected, atol=1e-3)


@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_a_node_without_edges_gets_no_score(kind):
    A, Y = kind(np.pad(CHAIN, (0, 1))), np.pad(ENDS, ((0, 1), (0, 0)))
    assert_allclose(graph.harmonic_function(A, Y)[:, 0], [1, 0.75, 0.5, 0.25, 0, 0])


@pytest.mark.parametrize("method", ON_GRAPHS)
def test_negative_weights_and_gaps_are_refused(method):
    with pytest.raises(ValueError, match="must be 0 or more"):
        method(-CHAIN, ENDS)
    with pytest.raises(ValueError, match="zeros in the unlabeled rows"):
        method(CHAIN, [1, np.nan, np.nan, np.nan, -1])
