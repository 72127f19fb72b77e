WRONG = {
    "safe_softmax": [
        ("Z - Z.max(axis=1, keepdims=True)", "Z"),
        ("Z.max(axis=1, keepdims=True)", "Z.max()"),
        ("Z.max(axis=1,", "Z.mean(axis=1,"),
        ("powers.sum(axis=1,", "powers.sum(axis=0,"),
    ],
    "consistency_slopes": [
        ("2 * (P - targets)", "(P - targets)"),
        ("(P - targets) / len(Z)", "(P - targets)"),
        ("len(Z), slopes", "len(Z), in_P"),
        ("len(Z), slopes", "len(Z), P * (1 - P) * in_P"),
    ],
    "mean_teacher_step": [
        ("weak @ teacher", "weak @ student"),
        ("strong.T @", "weak.T @"),
        ("(moved - teacher)", "(student - teacher)"),
        (" / len(X)", ""),
    ],
    "slide_images": [
        ("side + down[i]", "side - down[i]"),
        ("down[i], side + right[i]", "right[i], side + down[i]"),
        ("right[i]", "right[0]"),
        ("round(X.shape[1] ** 0.5)", "8"),
    ],
    "consistency_experiment": [
        ("unlabeled_weight=0, **shared", "unlabeled_weight=0, n_steps=n_steps"),
        ('"mean-teacher", ', ""),
        ("(model.predict(X) != y)[pool]", "model.predict(X) != y"),
        (".fit(X, partial)", ".fit(X, y)"),
    ],
    "stray_shares": [
        ("np.fill_diagonal(squared, np.inf)", "pass"),
        ("argmin(axis=1)", "argmin(axis=0)"),
        ("/ np.bincount(y)", "/ len(y)"),
        ("[:, None] - X", "[:, None] - augmented"),
    ],
    "deep_concepts": [('"D"', '"A"')],
}
LIBRARY = {
    "safe_softmax": """
        from scipy.special import softmax
        return softmax(Z, axis=1)
    """,
    "consistency_slopes": "return sslbook.deep.squared_error(targets, safe_softmax(Z))",
}
RIGHT = {
    "safe_softmax": """
        from scipy.special import logsumexp
        return [list(np.exp(z - logsumexp(z))) for z in Z]
    """,
    "consistency_slopes": """
        pairs = list(zip(safe_softmax(Z), targets))
        rows = [(np.diag(p) - np.outer(p, p)) @ (p - t) * 2 / len(Z) for p, t in pairs]
        return [np.mean([(p - t) @ (p - t) for p, t in pairs]), rows]
    """,
    "mean_teacher_step": """
        G = consistency_slopes(strong @ student, safe_softmax(weak @ teacher))[1]
        G = np.vstack([(safe_softmax(X @ student) - Y) / len(Y), weight * G])
        student -= rate * np.vstack([X, strong]).T @ G
        return [student, (1 - share) * teacher + share * student]
    """,
    "slide_images": """
        s = int(np.sqrt(X.shape[1]))
        return [
            (np.eye(s, k=-a) @ x.reshape(s, s) @ np.eye(s, k=b)).ravel()
            for x, a, b in zip(X, down, right)
        ]
    """,
    "consistency_experiment": """
        u, errors = partial != partial, []
        for weight in (0, 5):
            model = ConsistencyNetwork("mean-teacher", unlabeled_weight=weight)
            model.set_params(augmentation=augmentation, n_steps=n_steps)
            errors.append(1 - model.fit(X, partial).score(X[u], y[u]))
        return tuple(errors)
    """,
    "stray_shares": """
        strays = {c: [] for c in sorted(set(y))}
        for i, row in enumerate(augmented):
            distances = np.linalg.norm(np.delete(X, i, axis=0) - row, axis=1)
            strays[y[i]].append(np.delete(y, i)[distances.argmin()] != y[i])
        return [sum(flags) / len(flags) for flags in strays.values()]
    """,
    "deep_concepts": 'return "ccd"',
}
PARTIAL = {
    "safe_softmax": [
        ("Z - Z.max(axis=1, keepdims=True)", "Z", 1),
        ("Z.max(axis=1, keepdims=True)", "Z.max()", 1),
        (
            "Z - Z.max(axis=1, keepdims=True)",
            "(Z - Z.max(axis=1, keepdims=True)) * (Z.max() > 700)",
            1,
        ),
    ],
    "consistency_slopes": [
        ("** 2) / len(Z)", "** 2)", 2),
        ("2 * (P - targets)", "(P - targets)", 2),
        ("len(Z), slopes", "len(Z), in_P", 1),
    ],
    "mean_teacher_step": [
        (" / len(X)", "", 2.5),
        ("weak @ teacher", "weak @ student", 2.5),
        ("(moved - teacher)", "(student - teacher)", 3),
    ],
    "slide_images": [
        ("side + down[i]", "side - down[i]", 1),
        (
            "framed[:, side:-side, side:-side].reshape(X.shape)",
            "framed.reshape(-1, 3, side, 3, side).sum((1, 3)).reshape(X.shape)",
            1,
        ),
    ],
    "consistency_experiment": [
        ("unlabeled_weight=0, **shared", "unlabeled_weight=0, n_steps=n_steps", 2),
        ('"mean-teacher", ', "", 2),
        ("(model.predict(X) != y)[pool]", "model.predict(X) != y", 2),
        ("!= y", "== y", 2),
    ],
    "stray_shares": [
        ("np.fill_diagonal(squared, np.inf)", "pass", 2),
        ("/ np.bincount(y)", "/ len(y)", 1),
    ],
}
PASTED = {
    "safe_softmax": LIBRARY["safe_softmax"],
    "consistency_experiment": """
        model = ConsistencyNetwork(augmentation=augmentation, n_steps=n_steps)
        wrong = model.fit(X, partial).predict(X) != y
        return [wrong[np.isnan(partial)].mean()] * 2
    """,
}
