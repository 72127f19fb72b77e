import numpy as np
from pytest import approx
from sklearn.metrics import adjusted_rand_score as rand

from sslbook import ConstrainedKMeans
from sslbook.datasets import draw_constraints, load_digits
from tests.claims.chapter_run import chapter_tools

run, claim = chapter_tools("08-constrained-clustering")


@claim("make it divide them the other way", "Twenty are not enough")
def test_steering(run):
    plain, steered = (rand(run.wanted, m.labels_) for m in run.found.values())
    assert plain < 0.05 and steered == 1
    ends = [rand(run.wanted, history[-1].labels) for _, history in run.runs.values()]
    assert max(ends[:2]) < 0.1 and ends[2] == 1


@claim(
    "about as good as the best of three",
    "most of its clusters hold",
    "its commonest digit is 1",
)
def test_seeds(run):
    plain, seeded = (rand(run.digit, m.labels_) for m in (run.plain, run.seeded))
    assert seeded == approx(plain, abs=0.06)
    assert np.sum(run.commonest == np.arange(10)) >= 8
    assert run.SEED != 0 or run.commonest[9] == 1


@claim("drags innocent points", "mostly the wrong ones", "about as many broken")
def test_the_penalty(run):
    tiny, middling, large = (run.soft_fit(10, penalty) for penalty in (0.01, 1, 30))
    assert rand(run.wanted, tiny.labels_) < 0.05
    assert rand(run.wanted, middling.labels_) == 1 > rand(run.wanted, large.labels_)
    assert len(large.broken_) == approx(len(middling.broken_), abs=4)


@claim(
    "Hundreds of random constraints do little",
    "end well below",
    "Soft constraints need greater numbers",
    "even when a tenth are wrong",
)
def test_the_curves(run):
    clustered, new = run.quality.loc["hard"].to_numpy().T
    assert clustered[1] < clustered[0] + 0.07
    assert clustered[-1] > 0.95 > new[-1] + 0.1
    quality = run.quality["the clustered rows"]
    assert quality["soft", 3000] < quality["hard", 3000] - 0.05
    assert quality["soft, 10% wrong", 10_000] > clustered[0] + 0.1


@claim(
    "settle nearly every one of these rows",
    "plain k-means separates them",
    "About a third",
)
def test_the_bands_and_the_solutions(run):
    constrained, by_centre = (rand(run.band, labels) for labels in run.views.values())
    assert constrained > 0.95 and by_centre < 0.5 and run.learned > 0.95
    assert run.wrong_share == approx(1 / 3, abs=0.05)
    assert (run.hard_quality or 0) < rand(run.digit, run.plain.labels_)


@claim("where must-links are plentiful", "no single mistake welds two classes")
def test_one_wrong_must_link():
    X, digit = load_digits()

    def zeros_with_ones(labels):
        return np.mean(labels[digit == 0, None] == labels[digit == 1])

    for seed in range(3):
        for n_pairs in (3000, 60_000):
            right = draw_constraints(digit, n_pairs, random_state=seed)["must_link"]
            before, after = (
                ConstrainedKMeans(10).fit_predict(X, must_link=links)
                for links in (right, np.r_[right, [(0, 1)]])  # a zero and a one
            )
            assert zeros_with_ones(before) < 0.05
            if n_pairs == 3000:
                assert abs(rand(digit, before) - rand(digit, after)) < 0.02
                assert zeros_with_ones(after) < 0.05
            else:
                assert zeros_with_ones(after) > 0.95
