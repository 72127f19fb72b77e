"""Measuring methods against each other."""

from sslbook.evaluation.comparison import Comparison
from sslbook.evaluation.experiment import compare
from sslbook.evaluation.folds import LabeledKFold
from sslbook.evaluation.predictions import held_out

__all__ = ["Comparison", "LabeledKFold", "compare", "held_out"]
