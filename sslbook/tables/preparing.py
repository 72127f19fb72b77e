"""From mixed columns to numbers, with scikit-learn's transformers."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from sslbook.core.arrays import FloatArray
from sslbook.core.wild import find_limits
from sslbook.tables.checking import is_prose


class WildCells(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Pulls them in before scaling, by which one would squash all of its column."""

    def __init__(self, names: list[str]) -> None:
        self.names = names

    def fit(self, X: FloatArray, y: Any = None) -> Self:
        # One at a time, since the columns are in different units.
        self.limits_ = [find_limits(column[:, None]) for column in X.T]
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X: FloatArray) -> FloatArray:
        def tamed(m: int) -> FloatArray:
            return self.limits_[m].apply_and_warn(
                X[:, [m]], lambda row, _: f"{self.names[m]!r} at position {row}"
            )

        return np.hstack([tamed(m) for m in range(X.shape[1])])


def make_preparer(features: pd.DataFrame) -> ColumnTransformer:
    """Standardize numbers, one-hot encode categories, and weigh the words of texts."""
    numbers = list(features.select_dtypes("number").dropna(axis=1, how="all"))
    others = features.select_dtypes(exclude="number")
    texts = [name for name in others if is_prose(others[name])]
    categories = [name for name in others if name not in texts]
    as_text = FunctionTransformer(lower_case, feature_names_out="one-to-one")
    scale = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True),
        WildCells(numbers),
        StandardScaler(),
    )
    encode = make_pipeline(as_text, OneHotEncoder(handle_unknown="ignore"))
    weigh = make_pipeline(as_text, TfidfVectorizer(sublinear_tf=True))
    steps = [("numbers", scale, numbers), ("categories", encode, categories)]
    steps += [(f"text {n}", weigh, name) for n, name in enumerate(texts, 1)]
    return ColumnTransformer(steps)


def lower_case(values: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    """So that "Male" is "male". A gap becomes "", which is a category of its own."""
    return values.astype(object).fillna("").map(lambda value: str(value).lower())
