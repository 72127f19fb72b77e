WRONG = {
    "slacks_and_price": [
        # The lecture's slides take the maximum over the unknown label.
        ("np.minimum(if_positive", "np.maximum(if_positive"),
        ("np.minimum(if_positive, if_negative)", "if_positive"),
        ("np.maximum(1 - f, 0)", "1 - f"),
        ("w @ w / 2", "w @ w"),
        ("w @ w / 2", "(w @ w + b * b) / 2"),
        ("pool, C_unlabeled, C", "pool, C, C_unlabeled"),
    ],
    "balanced_bias": [
        # The slides have no balance constraint, so b is whatever suits the labels.
        (
            "2 * share - 1 - X[np.isnan(partial)].mean(axis=0) @ w",
            "np.nanmean(partial - X @ w)",
        ),
        ("2 * share - 1", "share"),
        ("2 * share - 1", "0"),
        ("X[np.isnan(partial)]", "X"),
        ("1 - X", "1 + X"),
    ],
    "balanced_gradient": [
        # The slides' maximum over the unknown label, and their lack of a constraint.
        ("np.sign(f)", "-np.sign(f)"),
        (
            "X - X[pool].mean(axis=0)\n    f = centred @ w + 2 * share - 1",
            "X; f = X @ w",
        ),
        (") @ centred", ") @ X"),
        ("X[pool].mean", "X.mean"),
        ("labels * f < 1", "np.abs(f) < 1"),
        ("return w +", "return"),
    ],
    "annealed_descent": [
        ("reversed(range(n_stages))", "range(n_stages)"),
        ("[0, *rising]", "rising"),
        ("4**k", "2**k"),
        ("gradient(w, cost)", "gradient(w, C_unlabeled)"),
        ("w - rate", "w + rate"),
        ("for _ in range(n_steps):", "w = 0 * w\n        for _ in range(n_steps):"),
    ],
    "share_experiment": [
        # No balance constraint, as in the slides.
        ("balanced_bias(X, partial, w, share)", "np.nanmean(partial - X @ w)"),
        ("(guesses == y)[pool]", "guesses == y"),
        ("fit(X, partial, share)", "fit(X, y, share)"),
        ("fit(X, partial, share)", "fit(X, partial, shares[0])"),
        ("np.mean(guesses[pool] == 1)", "share"),
    ],
    "labeling_verdict": [
        # The slides would accept an unbalanced labeling, and prefer the larger loss.
        ("len(positive) != n_positive", "len(positive) * len(negative) == 0"),
        ("f[labels == 1], f[labels == -1]", "-f[labels == 1], -f[labels == -1]"),
        ("positive.min() > negative.max()", "positive.mean() > negative.mean()"),
        ("positive.min() > negative.max()", "np.all(labels == np.sign(f))"),
        ("positive.max() < negative.min()", "positive.mean() < negative.mean()"),
    ],
    "tsvm_concepts": [('"C"', '"A"')],
}
LIBRARY = {
    "slacks_and_price": """
        f, y = X @ w + b, np.nan_to_num(partial)
        slacks = sslbook.tsvm.hinge_loss(np.where(y == 0, abs(f), y * f))
        return slacks, w @ w / 2 + np.where(y == 0, C_unlabeled, C) @ slacks
    """,
    "labeling_verdict": """
        if sum(labels == 1) != n_positive:
            return "unbalanced"
        for sign, verdict in [(1, "best"), (-1, "worst")]:
            if all(labels == sslbook.tsvm.best_labels(sign * f, n_positive)):
                return verdict
        return "unfinished"
    """,
}
RIGHT = {
    "slacks_and_price": """
        slacks, total = [], np.linalg.norm(w) ** 2 / 2
        for x, label in zip(X, partial):
            f = x.dot(w) + b
            slacks.append(max(0, 1 - (abs(f) if np.isnan(label) else label * f)))
            total += slacks[-1] * (C_unlabeled if np.isnan(label) else C)
        return [slacks, total]
    """,
    "balanced_bias": """
        scores = [x @ w for x, label in zip(X, partial) if label not in (1, -1)]
        return float(share - (1 - share) - sum(scores) / len(scores))
    """,
    "balanced_gradient": """
        def J(v):
            b = balanced_bias(X, partial, v, share)
            return slacks_and_price(X, partial, v, b, C, C_unlabeled)[1]
        return [(J(w + e) - J(w - e)) / 2e-6 for e in 1e-6 * np.eye(len(w))]
    """,
    "annealed_descent": """
        costs = np.geomspace(C_unlabeled / 4 ** (n_stages - 1), C_unlabeled, n_stages)
        for cost in np.repeat(np.r_[0, costs], n_steps):
            w -= rate * gradient(w, cost)
        return list(w)
    """,
    "share_experiment": """
        u = np.flatnonzero(partial != partial)
        W = np.array([fit(X, partial, q) for q in np.array(shares)])
        positive = (X[u] - X[u].mean(0)) @ W.T > 1 - 2 * np.array(shares)
        return np.array([(positive == (y[u, None] > 0)).mean(0), positive.mean(0)])
    """,
    "labeling_verdict": """
        if labels.sum() != 2 * n_positive - len(f):
            return "unbalanced"
        steps = np.diff(labels[np.argsort(f)])
        if np.count_nonzero(steps) > 1:
            return "unfinished"
        return "best" if steps.sum() > 0 else "worst"
    """,
    "tsvm_concepts": 'return "cab"',
}
PARTIAL = {
    "slacks_and_price": [
        ("partial == 1, if_positive", "partial == -1, if_positive", 2),
        ("np.minimum(if_positive", "np.maximum(if_positive", 2),
        ("w @ w / 2", "w @ w", 2),
        ("pool, C_unlabeled, C", "pool, C, C_unlabeled", 2),
    ],
    "balanced_bias": [("2 * share - 1", "share", 1), ("X[np.isnan(partial)]", "X", 1)],
    "balanced_gradient": [
        ("labels * f < 1", "np.abs(f) < 1", 3),
        ("np.sign(f)", "-np.sign(f)", 2.5),
        (") @ centred", ") @ X", 3),
        ("return w +", "return", 3.5),
    ],
    "annealed_descent": [
        ("4**k", "2**k", 1),
        ("[0, *rising]", "rising", 1),
        ("w - rate", "w + rate", 2),
    ],
    "share_experiment": [
        ("(guesses == y)[pool]", "guesses == y", 1.5),
        ("np.mean(guesses[pool] == 1)", "share", 1.5),
    ],
    "labeling_verdict": [
        ("len(positive) != n_positive", "False", 1.5),
        ("positive.min() > negative.max()", "positive.mean() > negative.mean()", 1),
        ("positive.max() < negative.min()", "positive.mean() < negative.mean()", 1.5),
    ],
}
PASTED = {
    "balanced_gradient": "return w",
    "annealed_descent": """
        for cost in [0, 0.5, 2, 8]:
            gradient(w, cost)
        return w * 0.6561**4
    """,
    "labeling_verdict": """
        from sslbook.tsvm import best_labels
        best, worst = best_labels(f, n_positive), best_labels(-f, n_positive)
        if all(labels == best):
            return "best"
        return "worst" if all(labels == worst) else "unfinished"
    """,
}
