"""Linear systems in a graph's Laplacian, each by the solver that suits the graph."""

from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from sslbook.core.arrays import FloatArray, Matrix
from sslbook.core.solvers import conjugate_gradients, warn_unconverged
from sslbook.core.threads import map_in_threads, one_blas_thread, share_columns

ACCURACY, FADING_ACCURACY = 1e-4, 1e-6  # residuals, relative to the weakest edge
MAX_ITER = 20_000
# Added to the unit diagonal, so that a nearly singular system stays solvable.
LEAK = 1e-14
FAINTEST = 1e-250


def solve_graph_system(M: Matrix, B: FloatArray) -> FloatArray:
    """Solve M F = B for a symmetric positive definite M, sparse or dense."""
    return _solve(M, B, ACCURACY)[0] if len(B) else B


def solve_fading_system(M: Matrix, B: FloatArray) -> FloatArray:
    """Solve M F = B where F fades with the distance from the sources B.

    Far away, F can be smaller than the solver's error. Such rows are solved again,
    magnified, with the rows already known as their sources. Rows too faint for
    floating point keep their proportions, at the size ``FAINTEST``.
    """
    shares, log_totals = np.zeros_like(B), np.full(len(B), -np.inf)
    faint, system, log_unit = np.arange(len(B)), M, 0.0
    while B.any():
        F, resolution = _solve(system, B, FADING_ACCURACY)
        totals = np.abs(F).sum(axis=1)
        clear = totals > resolution * totals.max()
        shares[faint[clear]] = F[clear] / totals[clear, None]
        log_totals[faint[clear]] = np.log(totals[clear]) + log_unit
        faint = faint[~clear]
        if not faint.size:
            break
        rows = M[faint]
        border = np.flatnonzero(np.isfinite(log_totals) & (abs(rows).sum(axis=0) > 0))
        log_unit = log_totals[border].max(initial=-np.inf)
        sources = shares[border] * np.exp(log_totals[border, None] - log_unit)
        system, B = rows[:, faint], -rows[:, border] @ sources
    return shares * np.maximum(np.exp(log_totals), FAINTEST)[:, None]


def _solve(M: Matrix, B: FloatArray, accuracy: float) -> tuple[FloatArray, float]:
    """F, and the smallest share of its largest entry that can be relied on."""
    diagonal = M.diagonal()  # 0 at a node with no edges
    scale = 1 / np.sqrt(np.where(diagonal > 0, diagonal, 1))[:, None]
    B = scale * B
    if not sparse.issparse(M):
        S = M * scale * scale.T + LEAK * sparse.eye_array(len(B))
        factors = linalg.lu_factor(S.T, overwrite_a=True)
        return scale * linalg.lu_solve(factors, B), FAINTEST
    S = M.tocsr(copy=True)
    S.data *= np.repeat(scale, np.diff(S.indptr)) * scale[S.indices, 0]
    S.setdiag(1 + LEAK)
    with one_blas_thread():
        if factors_stay_sparse(S):
            options = {"SymmetricMode": True}
            factors = splu(
                S.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, panel_size=4, options=options
            )
            return scale * factors.solve(B), FAINTEST
        # What lies behind a weak edge hardly shows in the residual, however wrong.
        tolerance = max(accuracy * min(np.abs(S.data).min(), 1e-3), 1e-15)
        solve = partial(
            conjugate_gradients, S.__matmul__, tolerance=tolerance, max_iter=MAX_ITER
        )
        work = 20 * S.nnz * B.shape[1]
        parts = [part.copy() for part in share_columns(B, work)]
        Fs, n_iters = zip(*map_in_threads(solve, parts, work), strict=True)
    if MAX_ITER in n_iters:
        warn_unconverged("The graph solver", "Use more neighbours or a larger sigma.")
    return scale * np.hstack(Fs), 1e4 * tolerance


def factors_stay_sparse(S: Matrix) -> bool:
    """Whether factorizing S should be quicker than iterating.

    Order the nodes by breadth-first search, and let w be the front's mean width.
    Factorizing costs about w³. Conjugate gradients need a few passes over the
    edges for each of the n / w steps that it takes to cross the graph. Points on
    a curve or a surface have a narrow front, and images or texts a wide one.
    """
    n = S.shape[0]
    position = np.argsort(reverse_cuthill_mckee(S, symmetric_mode=True))
    last_neighbor = np.maximum.reduceat(position[S.indices], S.indptr[:-1])
    width = float(np.mean(last_neighbor - position)) + 1
    return width**3 < 150 * S.nnz * n / width
