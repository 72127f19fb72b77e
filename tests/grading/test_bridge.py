"""Values and calls between an answer and its check, here within one process."""

import copy
import pickle
from base64 import b64encode
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from queue import SimpleQueue
from threading import Thread

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.base import clone

from sslbook import KNearestNeighbors
from sslbook.grading import expect, own_work
from sslbook.grading.bridge import Bridge
from sslbook.grading.checks import Mistake, explain
from sslbook.graph import laplacian


def across(answer):
    """The answer, as a check sees it."""
    there, back = SimpleQueue(), SimpleQueue()
    checks = Bridge(lambda message: there.put(message) or back.get(), True)
    answers = Bridge(lambda message: back.put(message) or there.get(), False)
    answers.lent[0] = answer

    def serve():
        back.put(answers.serve(there.get()))
        for message in iter(there.get, None):
            back.put(answers.serve(message))

    Thread(target=serve, daemon=True).start()
    return checks.remote(0, "function", ["call"])


ECHO = across(lambda value: value)
VALUES = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.text()
    | st.complex_numbers(allow_nan=False)
    | arrays.arrays(
        st.sampled_from(["?", "i4", "f4", "f8", "U3", "M8[D]"]),
        arrays.array_shapes(min_dims=0, max_side=3),
    )
    | arrays.from_dtype(np.dtype("float32")),
    lambda inner: (
        st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner)
    ),
    max_leaves=5,
)


@settings(derandomize=True, database=None, deadline=None)
@given(VALUES)
def test_data_comes_back_as_it_went(value):
    assert repr(ECHO(value)) == repr(value)


def test_tables_keep_their_types_gaps_and_index():
    table = pd.DataFrame(
        {
            "text": ["a", None, "c"],
            "mixed": [1, "b", pd.NA],
            "count": pd.array([2**60 + 1, None, 3], "Int64"),
            "kind": pd.Categorical(["x", "y", None]),
            "day": pd.to_datetime(["2027-01-04", None, "2027-01-05"]),
        },
        pd.MultiIndex.from_tuples([(2, "a"), (1, "b"), (2, "a")], names=["n", "w"]),
    )
    pd.testing.assert_frame_equal(ECHO(table), table)


def test_other_containers_can_be_used_as_they_would_be_at_home():
    A = sparse.random_array((5, 4), density=0.5, rng=0, format="csr")
    assert type(ECHO(A)) is type(A) and (ECHO(A) != A).nnz == 0
    assert across(lambda: namedtuple("Pair", "low high")(1, 2))().high == 2
    assert across(lambda: Counter("aab"))() == {"a": 2, "b": 1}
    assert across(lambda: Fraction(1, 4))() == 0.25
    first, second = across(lambda: (x for x in "ab"))()
    assert (first, second) == ("a", "b")


def test_a_check_sees_changes_to_its_arguments_unless_it_gave_copies():
    def spoil(X, rows, table):
        X[0], table["new"] = 9, 1
        rows.append(1)

    X, rows, table = np.zeros(2), [], pd.DataFrame({"old": [0]})
    own_work(across(spoil))(X, rows, table)
    assert (X[0], rows, list(table)) == (0, [], ["old"])
    across(spoil)(X, rows, table)
    assert (X[0], rows, list(table)) == (9, [1], ["old", "new"])


@pytest.mark.parametrize(
    "duplicate", [clone, copy.copy, copy.deepcopy, lambda m: type(m)(**m.get_params())]
)
def test_a_checks_own_model_can_be_copied_and_still_reports(duplicate):
    sizes = []

    class Watched(KNearestNeighbors):
        def fit(self, X, y):
            sizes.append(len(X))
            return super().fit(X, y)

    def answer(model, X):
        return duplicate(model).fit(X, [0, 1]).predict(X)

    assert list(across(answer)(Watched(1), np.eye(2))) == [0, 1] and sizes == [2]


def test_a_returned_model_is_of_its_class_but_nothing_can_pose_as_data():
    model = across(lambda: KNearestNeighbors(3))()
    assert isinstance(model, KNearestNeighbors) and model.n_neighbors == 3
    posing = type("DataFrame", (), {"__module__": "pandas"})
    assert not isinstance(across(posing)(), pd.DataFrame)


def test_a_callback_works_from_threads_and_its_objection_gets_through():
    def answer(callback):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(callback, range(20)))

    assert across(answer)(lambda n: 2 * n) == list(range(0, 40, 2))
    with pytest.raises(Mistake, match="Too far"):
        across(answer)(lambda n: expect(n < 9, "Too far."))


def test_a_callback_works_under_joblib():
    def answer(callback):
        return Parallel(n_jobs=2)(delayed(callback)(n) for n in range(3))

    assert across(answer)(lambda n: 2 * n) == [0, 2, 4]


def test_an_error_can_be_caught_by_its_built_in_class():
    with pytest.raises(ValueError) as raised:
        across(lambda: np.linalg.inv(np.zeros((2, 2))))()
    assert "LinAlgError: Singular matrix" in explain(raised.value)


def test_the_library_is_barred_on_the_far_side():
    with pytest.raises(Mistake, match="Write this part yourself"):
        own_work(across(laplacian), "sslbook.graph")(np.eye(2))


@pytest.mark.parametrize("name", ["__globals__", "__code__", "__closure__"])
def test_a_callback_does_not_lead_to_its_check(name):
    assert across(lambda callback: hasattr(callback, name))(lambda: None) is False


def test_no_code_is_loaded_from_an_answer():
    reply = "=" + b64encode(pickle.dumps((print, {}))).decode()
    with pytest.raises(pickle.UnpicklingError):
        Bridge(lambda _: reply, True).remote(0, "function", ["call"])()
