"""The TSVM's two losses, and smooth versions of them with their derivatives."""

import numpy as np
from scipy.special import softmax

from sslbook.core.arrays import FloatArray
from sslbook.core.scores import leads

SMOOTHING = 0.2
SHARPNESS = 1.9


def hinge_loss(margins: FloatArray) -> FloatArray:
    """max(1 − yf, 0), for the margins yf of labeled rows."""
    return np.maximum(1.0 - margins, 0)


def hat_loss(f: FloatArray) -> FloatArray:
    """The hinge loss of an unlabeled row under its better label: max(1 − |f|, 0)."""
    return hinge_loss(np.abs(f))


def tsvm_objective(
    squared_norm: float, f: FloatArray, y: FloatArray, C: float, C_unlabeled: float
) -> float:
    """½‖w‖² + C Σ hinge + C* Σ hat, where y is ±1 if labeled and 0 if not."""
    labeled = y[:, 0] != 0
    hinges, hats = hinge_loss(y * f)[labeled], hat_loss(lead(f))[~labeled]
    return float(squared_norm / 2 + C * hinges.sum() + C_unlabeled * hats.sum())


def smooth_hinge(margins: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The hinge with its corner rounded by a parabola, and its derivative."""
    shortfall = 1.0 - margins + SMOOTHING / 2
    slope = np.clip(shortfall / SMOOTHING, 0, 1)
    return slope * (shortfall - slope * SMOOTHING / 2), -slope


def smooth_hat(f: FloatArray) -> tuple[FloatArray, FloatArray]:
    """exp(−3f²), a bell of about the hat's height and width, and its derivative."""
    bell = np.exp(-3 * np.minimum(f**2.0, 100))
    return bell, -6 * bell * f


def smooth_doubt(f: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The bell for more than two classes: high where no column of f clearly leads.

    It is 2 Σ_c p_c (1 − p_c) for a softmax p, which for the columns (−f, f) is close
    to ``smooth_hat``. A bell on each column alone would flatten the rarer classes.
    """
    P = softmax(SHARPNESS * f, axis=1)
    agreement = np.sum(P**2, axis=1, keepdims=True)
    return 2 * P * (1 - P), -4 * SHARPNESS * P * (P - agreement)


def lead(f: FloatArray) -> FloatArray:
    """What stands for |f| among several classes: half the best one's lead."""
    return np.abs(f) if f.shape[1] == 1 else leads(f)[:, None] / 2
