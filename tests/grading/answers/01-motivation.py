WRONG = {
    "copy_nearest_label": [
        ("argmin", "argmax"),
        ("partial[labeled][", "partial["),
        ("(X[:, None] - X[labeled]) ** 2", "np.abs(X[:, None] - X[labeled])"),
    ],
    "stepping_stones": [
        ("~np.isnan(classes)", "~np.isnan(partial)"),
        ("np.unravel_index(block.argmin(), block.shape)", "0, block[0].argmin()"),
        ("partial.copy()", "partial"),
        ("(X - x) ** 2", "np.abs(X - x)"),
    ],
    "score_both_settings": [
        ("(guesses == y)[pool]", "guesses == y"),
        ("guesses[nearest]", "y[nearest]"),
        ("guesses[nearest]", "partial[nearest]"),
        ("learner(X, partial)", "learner(X, y)"),
    ],
    "labels_to_catch_up": [
        (
            "* (counts[i] / counts[i - 1]) ** share",
            "+ (counts[i] - counts[i - 1]) * share",
        ),
        ("(counts[i] / counts[i - 1])", "2"),
        ("return np.inf", "return counts[-1]"),
        (">= target", "> target"),
        (
            "i = enough[0]",
            "return np.exp(np.interp(target, accuracies, np.log(counts)))",
        ),
    ],
    "lopsided_midpoint": [
        ("/ 4", "/ 2"),
        ("* (1 / n_minus + 1 / n_plus) / 4", "/ (n_minus + n_plus)"),
        ("s**2 + mu**2", "1 + mu**2"),
        ("variance = s**2", "variance = s"),
    ],
    "leave_one_label_out": [
        ("partial.copy()", "partial"),
        ("learner(X, trial)", "learner(X, partial)"),
        ("np.flatnonzero(~np.isnan(partial))", "range(len(X))"),
        ("np.mean(recovered)", "np.sum(recovered) / len(X)"),
    ],
    "motivation_concepts": [('"B"', '"A"')],
}
PARTIAL = {
    "stepping_stones": [
        ("partial.copy()", "partial", 3.5),
        ("(X - x) ** 2", "np.abs(X - x)", 2),
        ("return classes", "return np.abs(classes)", 2),
    ],
    "score_both_settings": [
        ("(guesses == y)[pool]", "guesses == y", 1.5),
        ("guesses[nearest]", "y[nearest]", 1.5),
    ],
    "labels_to_catch_up": [
        (
            "* (counts[i] / counts[i - 1]) ** share",
            "+ (counts[i] - counts[i - 1]) * share",
            1.5,
        ),
        (
            "i = enough[0]",
            "i, accuracies = enough[0], np.maximum.accumulate(accuracies)",
            2,
        ),
        ("return np.inf", "return counts[-1]", 2.5),
    ],
    "lopsided_midpoint": [("/ 4", "/ 2", 1.5), ("s**2 + mu**2", "1 + mu**2", 1.5)],
    "leave_one_label_out": [
        ("trial = partial.copy()", "trial, partial = partial, partial.copy()", 1),
        ("learner(X, trial)", "learner(X, partial)", 1),
    ],
}
PASTED = {
    "copy_nearest_label": """
        from sslbook import KNearestNeighbors
        return KNearestNeighbors(1).fit(X, partial).predict(X)
    """,
    "stepping_stones": """
        from sslbook.datasets import make_moons
        return make_moons(len(X), noise=0.02)[1]
    """,
    "score_both_settings": "return 2 / 5, 4 / 7",
    "lopsided_midpoint": "return 0.375, 50 / 3",
}
LIBRARY = {
    "copy_nearest_label": """
        return sslbook.KNearestNeighbors(1).fit(X, partial).predict(X)
    """,
    "stepping_stones": """
        return sslbook.HarmonicFunction().fit(X, partial).transduction_
    """,
}
RIGHT = {
    "copy_nearest_label": """
        rows = [i for i, label in enumerate(partial) if label == label]
        nearest = [min(rows, key=lambda i: np.linalg.norm(X[i] - x)) for x in X]
        return [int(partial[i]) for i in nearest]
    """,
    "stepping_stones": """
        from math import dist
        known = {i: c for i, c in enumerate(partial) if c == c}
        rows = range(len(X))
        pairs = sorted((dist(X[i], X[j]), i, j) for i in rows for j in rows)
        while len(known) < len(X):
            i, j = next((i, j) for _, i, j in pairs if i in known and j not in known)
            known[j] = known[i]
        return [known[i] for i in rows]
    """,
    "score_both_settings": """
        guesses, u = learner(X, partial), partial != partial
        padded = np.r_[guesses, np.full(len(X_new), np.nan)]
        new = copy_nearest_label(np.vstack([X, X_new]), padded)[len(X):]
        return [sum(guesses[u] == y[u]) / sum(u), 1 - np.mean(new != y_new)]
    """,
    "labels_to_catch_up": """
        if accuracies[0] >= target:
            return float(counts[0])
        for i in range(len(counts) - 1):
            if accuracies[i + 1] >= target:
                logs = np.log10(counts[i : i + 2])
                return 10 ** np.interp(target, accuracies[i : i + 2], logs)
        return float("inf")
    """,
    "lopsided_midpoint": """
        balanced = 4 * n_minus * n_plus / (n_minus + n_plus)
        return [s * s / balanced, balanced * (1 + (mu / s) ** 2)]
    """,
    "leave_one_label_out": """
        rows, hits = np.where(partial == partial)[0], 0
        for row in rows[::-1]:
            label, partial[row] = partial[row], np.nan
            hits += int(learner(X, partial)[row] == label)
            partial[row] = label
        return hits / len(rows)
    """,
    "motivation_concepts": 'return "bda"',
}
