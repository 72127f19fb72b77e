"""Poisson learning, of Calder, Cook, Thorpe and Slepčev (2020)."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import softmax

from sslbook.core.arrays import FloatArray, IntArray, Matrix
from sslbook.core.priors import class_shares
from sslbook.graph.base import GraphClassifier
from sslbook.graph.harmonic import harmonic_function
from sslbook.graph.laplacians import degrees, laplacian
from sslbook.graph.linear_systems import solve_graph_system
from sslbook.graph.weights import in_floats

SHARPNESS = 4
WEAK_EDGE = 1e-4  # as a share of the degree at both of its ends


@in_floats
def poisson_scores(A: Matrix, Y: FloatArray) -> FloatArray:
    """Solve L F = Y − ȳ (on labeled rows; 0 elsewhere) on a connected graph.

    That fixes F up to a constant, chosen so that its degree-weighted mean is 0.
    """
    labeled, degree = np.abs(Y).sum(axis=1) > 0, degrees(A)
    sources = labeled[:, None] * (Y - Y[labeled].mean(axis=0))
    free = np.arange(len(Y)) != degree.argmax()  # pin one node at 0 for now
    F = np.zeros_like(Y)
    F[free] = solve_graph_system(laplacian(A)[np.ix_(free, free)], sources[free])
    return F - degree @ F / degree.sum()


class PoissonLearning(GraphClassifier):
    """Treat labels as sources and sinks in a graph; made for very few labels.

    Its probabilities are a softmax of the scores, shifted towards the commoner
    classes if the labels are clearly uneven, and are not calibrated. Parts of the
    graph that are barely connected are solved separately, since any flow forced
    between them would swamp the rest. The parameters and attributes are those of
    :class:`HarmonicFunction`, without ``class_mass``.
    """

    def _propagate(self, A: Matrix, Y: FloatArray) -> FloatArray:
        P = np.zeros_like(Y)
        piece = _firm_pieces(A)
        for number in np.unique(piece[Y.any(axis=1)]):
            rows = np.flatnonzero(piece == number)
            present = np.ix_(rows, np.flatnonzero(Y[rows].any(axis=0)))
            if present[1].size == 1:
                P[present] = 1
            else:
                part = A if len(rows) == len(Y) else A[rows][:, rows]
                F = poisson_scores(part, Y[present])
                P[present] = _probabilities(F, Y[present])
        return harmonic_function(A, P)  # fills in the pieces that have no label


def _probabilities(F: FloatArray, Y: FloatArray) -> FloatArray:
    """Give the scores the mean and the spread of true labels, and take a softmax.

    Scores of mean 0 would hand a rare class far too many rows. With equally many
    labels in each class, this leaves the best class of each row as it is.
    """
    counts = Y.sum(axis=0)
    shares = class_shares(counts)
    F = F * shares / counts  # more labels make a stronger source, not a larger class
    spread = np.sqrt((1 - shares @ shares) / np.mean(np.sum(F**2, axis=1)))
    P = softmax(SHARPNESS * (shares + spread * F), axis=1)
    return np.where(Y.any(axis=1, keepdims=True), Y, P)


def _firm_pieces(A: Matrix) -> IntArray:
    """The connected components, once the weak edges are taken away."""
    shares = sparse.diags_array(1 / np.maximum(degrees(A), 1e-300)) @ A
    return connected_components(sparse.csr_array(shares > WEAK_EDGE), directed=False)[1]
