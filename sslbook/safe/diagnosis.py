"""Which assumptions the labels bear out, and which method to try."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv
from sklearn.metrics import roc_auc_score

from sslbook.core.arrays import BoolArray, FloatArray, IntArray, Matrix
from sslbook.core.features import read_matrix
from sslbook.core.kernels import MAX_FACTORIZED_ROWS
from sslbook.core.labels import UNLABELED, has_classmate, read_labels
from sslbook.core.neighbors import nearest_neighbors
from sslbook.core.priors import class_shares
from sslbook.graph import LabelSpreading, LaplacianRLS
from sslbook.safe import symptoms
from sslbook.safe.candidates import FOREST, GRAPH, SUPERVISED
from sslbook.safe.estimator import SafeSSL
from sslbook.safe.report import NO, UNKNOWN, YES, Diagnosis, Finding
from sslbook.safe.views import Spectral
from sslbook.supervised import SVM, LogisticRegression

MIN_TESTED = 10
RARE = 0.4  # times an even share
CLEAR_LEAD = 0.9  # times the loss of the simpler method


def diagnose(X: Any, y: Any, *, unlabeled: Any = None) -> Diagnosis:
    """Report which assumptions look true of your data, and which method to try.

    It uses X and the labels in y, and nothing else. Its answers are evidence, not
    proof: chapter 7 measures how often the advice is right.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix
    y : array
        The classes, with NaN for the unlabeled rows.
    unlabeled : optional
        A value of y that means "no label", beside NaN.

    Returns
    -------
    :class:`~sslbook.safe.Diagnosis`
    """
    labels = read_labels(y, unlabeled)
    codes = labels.codes
    if not np.any(codes == UNLABELED):
        raise ValueError("Every row of y has a label. Write NaN for those without.")
    model, X = SafeSSL(unlabeled=unlabeled).fit(X, y), read_matrix(X)
    wild_rows, X = model._limits.rows(X), model._limits(X)
    weights = model.candidates_.groupby("units")["weight"].sum()
    built = [views for views in model._views if views.spectral]
    _, principal, spectral = max(built, key=lambda v: weights.get(v.units.name, 0))
    assert principal and spectral
    labeled = np.flatnonzero(model._codes != UNLABELED)
    known = model._codes[labeled]
    counts = np.bincount(known)
    # How often two different labeled rows have the same class.
    chance = float(np.sum(counts * (counts - 1)) / (len(known) * (len(known) - 1)))
    learned = _beats_guessing(model._held_out.argmax(axis=1), known)
    k = 30 if len(codes) >= 60 * len(counts) else 10  # well below the size of a class
    Z, pool = principal(X)[:, :16], np.flatnonzero(codes == UNLABELED)
    findings = {
        "smoothness": _smoothness(spectral.nodes[labeled], known, chance),
        "clusters": _clusters(spectral, k, labeled, known, chance),
        "gap": _gap(spectral.graphs[k], model._vote(X, training=True), learned),
        "representative": _representative(Z[labeled], Z[pool]),
    }
    reach = nearest_neighbors(spectral.nodes[labeled], 1, spectral.nodes[pool])[0]
    farthest = pool[np.argsort(-reach[:, 0], kind="stable")]
    auc, ranks_well = _ranking(model._held_out, known)
    method, reason = _advise(model, learned == YES or ranks_well, len(codes))
    shares = pd.Series(counts / counts.sum(), labels.classes)
    rare = shares[class_shares(counts) < RARE / len(counts)]
    return Diagnosis(
        findings, method, reason, farthest, model.candidates_, auc, rare, wild_rows
    )


def _ranking(held_out: FloatArray, codes: IntArray) -> tuple[float, bool]:
    """The mean AUC of each class against the rest, and whether it clearly beats ½.

    A class too rare ever to be predicted may still be ranked well.
    """
    counts, n = np.bincount(codes), len(codes)
    if not (tested := counts > 1).any():
        return np.nan, False
    areas = [roc_auc_score(codes == c, held_out[:, c]) for c in np.flatnonzero(tested)]
    auc, pairs = float(np.mean(areas)), counts * (n - counts)
    # Mann and Whitney's spread under chance. Of two classes, one repeats the other.
    spread = np.sqrt(np.mean((n + 1) / (12 * pairs[tested])) / max(tested.sum() - 1, 1))
    return auc, bool(
        counts[tested].sum() >= MIN_TESTED and auc > 0.5 + max(3 * spread, 0.1)
    )


def _beats_guessing(guesses: IntArray, codes: IntArray) -> str:
    """By the mean accuracy of the classes, so that guessing the commonest fails."""
    counts = np.bincount(codes)
    tested = counts > 1
    if counts[tested].sum() < MIN_TESTED:
        return UNKNOWN
    accuracy = np.mean((np.bincount(codes, guesses == codes) / counts)[tested])
    worth = round(tested.sum() ** 2 / np.sum(1 / counts[tested]))
    # One more miss, since the weights were chosen on these very labels.
    hits = np.r_[np.full(max(worth, MIN_TESTED), accuracy), 0]
    return _answer(hits, 1 / len(counts), enough=0.2)


def _answer(hits: FloatArray | BoolArray, chance: float, enough: float) -> str:
    """Whether agreement gets that share of the way from chance to certainty."""
    if len(hits) < MIN_TESTED:
        return UNKNOWN
    right = float(hits.sum())
    wrong = len(hits) - right
    low, high = betaincinv(right + 0.5, wrong + 0.5, [0.05, 0.95])
    bar = chance + enough * (1 - chance)
    if low > chance and np.mean(hits) >= bar:
        return YES
    return NO if high < bar else UNKNOWN


def _smoothness(X: Matrix, codes: IntArray, chance: float) -> Finding:
    nearest = nearest_neighbors(X, 1)[1][:, 0]
    hits = (codes[nearest] == codes)[has_classmate(codes)]
    return Finding(
        "Do near rows share a label?",
        _answer(hits, chance, enough=1 / 3),
        f"{hits.sum()} of {len(hits)} labels match the nearest other label, where "
        f"chance would give {chance:.0%}."
        if len(hits)
        else "No class has two labels.",
    )


def _clusters(
    spectral: Spectral, k: int, labeled: IntArray, codes: IntArray, chance: float
) -> Finding:
    question, n_classes = "Do the labels follow clusters?", int(codes.max()) + 1
    functions = spectral.functions[:, spectral.columns(k)][:, : max(20, 2 * n_classes)]
    clusters = symptoms.find_clusters(spectral.graphs[k], functions, n_classes)
    if not clusters.any():
        return Finding(question, NO, "The neighbour graph shows no clear clusters.")
    hits = symptoms.cluster_agreement(clusters[labeled], codes)
    evidence = f"The neighbour graph has {clusters.max() + 1} clusters"
    if len(hits):
        evidence += f". Within one, {hits.mean():.0%} of pairs of labels agree"
        evidence += f", where chance would give {chance:.0%}"
    return Finding(question, _answer(hits, chance, enough=1 / 3), f"{evidence}.")


def _gap(A: Matrix, scores: FloatArray, learned: str) -> Finding:
    question = "Does the boundary run through a gap?"
    if learned != YES:
        return Finding(question, UNKNOWN, "The labels do not yet locate a boundary.")
    ratio = symptoms.boundary_gap(A, scores)
    return Finding(
        question,
        YES if ratio < symptoms.BOUNDARY_GAP else NO,
        f"The likeliest boundary crosses {ratio:.0%} as much of the graph as a cut "
        "through the middle of a class.",
    )


def _representative(labeled: FloatArray, pool: FloatArray) -> Finding:
    ratio, p_value = symptoms.coverage_test(labeled, pool)
    enough = min(len(labeled), len(pool)) >= MIN_TESTED
    looks_random = enough and p_value > 0.1 and ratio < 1.5
    return Finding(
        "Could the labeled rows be a random sample?",
        NO if p_value <= 0.02 else YES if looks_random else UNKNOWN,
        f"Rows lie {np.sqrt(ratio):.2f} times as far from them as from random rows, "
        f"and {p_value:.0%} of random samples cover the data no better.",
    )


def _advise(model: SafeSSL, learned: bool, n_rows: int) -> tuple[Any, str]:
    if not learned:
        return None, (
            "There are too few labels to tell which method suits: none clearly beats "
            "guessing on held-out labels. Label more rows, or find features that say "
            "more. Until then, SafeSSL() hedges."
        )
    table = model.candidates_
    evened = [views.units.name for views in model._views[1:] if views.units.matters]
    supervised = table[table["relies_on"] == SUPERVISED]
    best, plain = table.iloc[0], supervised.iloc[0]
    if best["loss"] >= CLEAR_LEAD * plain["loss"]:
        line = supervised[supervised["kernel"] == "linear"].head(1)
        curved = line.empty or plain["loss"] < CLEAR_LEAD * line["loss"].item()
        curve = SafeSSL() if plain["kernel"] == FOREST else SVM()
        method, best = (
            (curve, plain) if curved else (LogisticRegression(), line.iloc[0])
        )
        reason = "No use of the unlabeled rows clearly beats the labels alone."
    else:
        on_graph = LaplacianRLS() if n_rows <= MAX_FACTORIZED_ROWS else LabelSpreading()
        method = on_graph if best["relies_on"] == GRAPH else SafeSSL()
        saving = 1 - best["loss"] / plain["loss"]
        reason = (
            f"Using the {best['relies_on']} lowers the held-out loss by {saving:.0%}."
        )
    if not isinstance(method, SafeSSL) and best["units"] in evened:
        reason += f" Give it {best['units']} features."
    return method, reason
