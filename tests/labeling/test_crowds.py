import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from sslbook import DawidSkene
from sslbook.crowds import Confusions, majority_vote
from sslbook.datasets import simulate_crowd

TRUTH = np.resize(["cat", "dog", "dog", "eel"], 3000)
SKILLS = [0.9, 0.9, 0.75, 1 / 3, 1 / 3, 1 / 3, 0.1]
ANSWERS = simulate_crowd(TRUTH, SKILLS, 5)


def test_it_recovers_each_labelers_accuracy_and_beats_the_vote():
    model = DawidSkene().fit(ANSWERS)
    assert_allclose(np.trace(model.confusions_, 0, 1, 2) / 3, SKILLS, atol=0.04)
    assert_allclose(model.shares_, [0.25, 0.5, 0.25], atol=0.03)
    assert (
        np.mean(model.labels_ == TRUTH) > np.mean(majority_vote(ANSWERS) == TRUTH) + 0.1
    )


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(1, 7))
def test_the_objective_never_falls_and_order_does_not_matter(seed, per_row):
    answers = simulate_crowd(TRUTH[:40], SKILLS, per_row, seed)
    model, reversed_ = DawidSkene().fit(answers), DawidSkene().fit(answers[::-1, ::-1])
    assert (np.diff(model.objective_) > -1e-9).all()
    assert_allclose(
        reversed_.label_distributions_[::-1], model.label_distributions_, atol=1e-6
    )


def test_tables_with_blanks_and_rows_that_nobody_answered():
    table = (
        pd.DataFrame(np.vstack([ANSWERS[:300], [None] * 7])).fillna("").astype("string")
    )
    model = DawidSkene().fit(table)
    assert_allclose(model.label_distributions_[-1], model.shares_)
    assert majority_vote(table)[-1] == model.labels_[-1] == "dog"
    assert_array_equal(majority_vote([[1, 1, -1], [-1, np.nan, -1]]), [1, -1])


def test_known_rows_keep_their_class_and_expose_a_lying_majority():
    truth = np.resize([0, 1], 400)
    answers = simulate_crowd(truth, [0.9, 0.1, 0.1], 3)
    known = np.where(np.arange(400) < 40, truth, np.nan)
    assert np.mean(DawidSkene().fit(answers).labels_ == truth) < 0.1
    model = DawidSkene().fit(answers, known)
    assert_array_equal(model.labels_[:40], truth[:40])
    assert np.mean(model.labels_ == truth) > 0.9


def test_sampled_answers_follow_the_confusions():
    model = Confusions(np.array([[8.0, 1], [2, 9]]))
    model.fit(np.zeros((1, 6)), np.ones((1, 2)))
    drawn = model.sample(0, 4000, np.random.default_rng(0))
    assert_allclose(drawn.mean(axis=0), [0.8, 0.2] * 3, atol=0.03)


def test_input_that_is_no_table_of_answers():
    with pytest.raises(ValueError, match="a column for each labeler"):
        DawidSkene().fit(["cat", "dog"])
    with pytest.raises(ValueError, match="differ only in case"):
        DawidSkene().fit([["cat", "Cat"], ["dog", "dog"]])


@pytest.mark.parametrize("read", [DawidSkene().fit, majority_vote])
def test_a_list_of_answers_is_not_taken_for_a_table_of_them(read):
    rows, labelers = np.divmod(np.arange(90), 3)
    with pytest.raises(ValueError, match=r"Column 0 .* DataFrame\.pivot"):
        read(np.column_stack([rows, labelers, rows % 2]))


@pytest.mark.parametrize("times", [1, 100])
def test_labelers_who_name_one_class_or_abstain(times):
    gap = np.nan
    answers = [[0, 0, gap, gap]] * 6 * times + [[gap, gap, 1, 1]] * 4 * times
    assert_array_equal(DawidSkene().fit(answers).labels_, np.isnan(answers)[:, 0])


def sparse_crowd(pattern, rng, n=400):
    """Answers and true classes, with the sizes, shares and skills drawn at random."""
    size, per_row = rng.choice([2, 2, 3, 5, 12]), rng.choice([1, 2, 3, 5])
    m = max(size * per_row, n * per_row // rng.choice([1, 2, 5, 20, 100, 400]))
    shares = rng.choice([1, 0.5, 0.1]) ** np.linspace(0, 1, size)
    truth, labeler = rng.choice(size, n, p=shares / shares.sum()), np.arange(m)
    ends = rng.choice([(0.6, 0.65), (0.75, 0.8), (0.9, 0.98), (0.55, 0.95)])
    slips = rng.integers(1, size, (n, m)) * (rng.random((n, m)) > rng.uniform(*ends, m))
    answers, luck = (truth[:, None] + slips) % size, rng.random((n, m))
    by_class = (truth + rng.normal(0, 0.4, n)).argsort().argsort()
    zeal = rng.pareto(1.2, m) + 0.1

    def in_groups(position):
        return (position * (m // per_row) // n)[:, None] == labeler // per_row

    asked = {
        "random": luck.argsort(axis=1) < per_row,
        "ragged": luck < per_row * zeal / zeal.sum(),
        "groups": in_groups(np.arange(n)),
        "sorted": in_groups(by_class),
        "one class": (answers == labeler % size) & (luck < per_row * size / m),
        "two classes": ((answers - labeler) % size < 2)
        & (luck < per_row * size / m / 2),
    }[pattern]
    return np.where(asked, answers, np.nan), truth


@pytest.mark.parametrize(
    "pattern", ["random", "ragged", "groups", "sorted", "one class", "two classes"]
)
def test_on_sparse_answers_it_is_never_clearly_worse_than_the_vote(pattern):
    gains = []
    for seed in range(30):
        answers, truth = sparse_crowd(pattern, np.random.default_rng(seed))
        ours, vote = DawidSkene().fit(answers).labels_, majority_vote(answers)
        gains.append(np.mean(ours == truth) - np.mean(vote == truth))
    assert min(gains) > -0.04
    assert np.mean(gains) > -0.005


def test_it_sees_through_a_labeler_who_always_gives_one_answer():
    truth = np.resize([0, 1, 2], 600)
    answers = simulate_crowd(truth, [0.8] * 5, 3)
    answers[:, :2] = np.where(pd.isna(answers[:, :2]), None, 0)
    vote = np.mean(majority_vote(answers) == truth)
    assert np.mean(DawidSkene().fit(answers).labels_ == truth) > vote + 0.05


def test_known_rows_expose_a_liar_who_works_alone():
    truth = np.resize([0, 1], 900)
    answers = simulate_crowd(truth, [0.9, 0.9, 0.1], 1)
    known = np.where(np.arange(900) < 240, truth, np.nan)
    assert np.mean(DawidSkene().fit(answers, known).labels_ == truth) > 0.85


GAPPY = np.array([[1, 1, np.nan], [0, np.nan, 0], [np.nan, 2, 2], [np.nan] * 3] * 3)
MARKED = np.nan_to_num(GAPPY, nan=-1).astype(int)
CONTAINERS = [
    GAPPY,
    MARKED,
    MARKED.tolist(),
    np.ma.masked_equal(MARKED, -1),
    np.ma.array(np.abs(MARKED), mask=MARKED < 0),
    *(pd.DataFrame(GAPPY).astype(kind) for kind in ("Int64", "Float64", "category")),
]


@pytest.mark.parametrize("gap", [np.nan, None, -1])
@pytest.mark.parametrize("answers", CONTAINERS)
def test_answers_and_known_rows_mark_their_gaps_in_any_way(answers, gap):
    model = DawidSkene().fit(answers, [gap] * 11 + [1])
    assert_array_equal(model.classes_, [0, 1, 2])
    assert_array_equal(model.labels_[[0, 1, 2, 11]], [1, 0, 2, 1])
    assert_array_equal(majority_vote(answers)[:3], [1, 0, 2])


def test_minus_one_is_a_class_where_the_answers_use_it():
    model = DawidSkene().fit([[1, 1], [-1, np.nan], [1, np.nan]], [1, -1, -1])
    assert_array_equal(model.labels_, [1, -1, -1])


def test_a_crowd_that_names_only_one_class():
    answers = [["a", "a"], ["a", None]]
    assert list(majority_vote(answers)) == ["a", "a"]
    assert list(DawidSkene().fit(answers).labels_) == ["a", "a"]
    with pytest.raises(ValueError, match="no answer"):
        majority_vote([[None, None]])


@pytest.mark.parametrize("shape", [(30, 30), (12, 15), (5, 4), (8, 8)])
@pytest.mark.parametrize("share", [1, 0.6])
def test_a_list_with_as_many_labelers_as_rows_is_refused(shape, share):
    rng = np.random.default_rng(0)
    pairs = rng.permutation(list(np.ndindex(shape)))[: int(share * np.prod(shape))]
    with pytest.raises(ValueError, match=r"DataFrame\.pivot"):
        DawidSkene().fit(np.column_stack([pairs, pairs[:, 0] % 2]))


def test_a_spammer_among_many_classes_is_not_taken_for_a_column_of_names():
    truth = np.arange(60) % 20
    answers = simulate_crowd(truth, [0.9, 0.9, 0.05], 3)
    assert np.mean(DawidSkene().fit(answers).labels_ == truth) > 0.8
