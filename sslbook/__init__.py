"""Semi-supervised learning from scratch: the library of an executable textbook."""

from importlib.metadata import version

from sslbook import active, datasets, generative, graph
from sslbook.clustering import ConstrainedKMeans
from sslbook.crowds import DawidSkene
from sslbook.deep import ConsistencyNetwork
from sslbook.evaluation import LabeledKFold, compare, held_out
from sslbook.generative import GaussianEM, NaiveBayesEM
from sslbook.graph import (
    HarmonicFunction,
    LabelSpreading,
    LaplacianRegressor,
    LaplacianRLS,
    LaplacianSVM,
    PoissonLearning,
)
from sslbook.safe import SafeSSL, diagnose
from sslbook.self_training import CoTraining, SelfTraining
from sslbook.supervised import (
    SVM,
    KernelRidgeClassifier,
    KernelRidgeRegressor,
    KNearestNeighbors,
    LogisticRegression,
)
from sslbook.tsvm import TSVM

__version__ = version("sslbook")
__all__ = [
    "SVM",
    "TSVM",
    "CoTraining",
    "ConsistencyNetwork",
    "ConstrainedKMeans",
    "DawidSkene",
    "GaussianEM",
    "HarmonicFunction",
    "KNearestNeighbors",
    "KernelRidgeClassifier",
    "KernelRidgeRegressor",
    "LabelSpreading",
    "LabeledKFold",
    "LaplacianRLS",
    "LaplacianRegressor",
    "LaplacianSVM",
    "LogisticRegression",
    "NaiveBayesEM",
    "PoissonLearning",
    "SafeSSL",
    "SelfTraining",
    "active",
    "compare",
    "datasets",
    "diagnose",
    "generative",
    "graph",
    "held_out",
]
