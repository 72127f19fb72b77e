RESPONSIBILITIES = "np.column_stack([1 - expected, 1 + expected]) / 2"
# E[y] in place of the responsibility, as a weight or as a label.
EXPECTED_LABEL_MISUSED = [
    (RESPONSIBILITIES, "np.column_stack([-expected, expected])"),
    (RESPONSIBILITIES, "np.column_stack([1 - expected, expected])"),
    (RESPONSIBILITIES, "np.column_stack([-expected, expected]).clip(0)"),
    (RESPONSIBILITIES, "1.0 * np.column_stack([expected < 0, expected > 0])"),
    (RESPONSIBILITIES, "1.0 * (expected[:, None] == [-1, 1])"),
]
WRONG = {
    "gaussian_log_joint": [
        ("np.log(share) - ", "-"),
        ("2 * np.pi * covariance", "covariance"),
        ("(squared + volume) / 2", "(squared + volume)"),
        ("np.linalg.solve(covariance, offsets)", "(covariance @ offsets)"),
        ("np.column_stack(columns)", "np.log(np.exp(np.column_stack(columns)))"),
    ],
    "expected_labels": [
        ("np.where(np.isnan(partial), guesses, partial)", "guesses"),
        ("guesses, partial", "(1 + guesses) / 2, partial"),
        ("guesses, partial", "-guesses, partial"),
        ("np.tanh", "np.sign"),
        (" / 2)", ")"),
        (
            "np.tanh((log_joint[:, 1] - log_joint[:, 0]) / 2)",
            "np.exp(log_joint) @ [-1, 1] / np.exp(log_joint).sum(axis=1)",
        ),
    ],
    "refit_gaussians": [
        *EXPECTED_LABEL_MISUSED,
        ("1 + expected]) / 2", "1 + expected])"),
        ("labeled, 1, unlabeled_weight", "labeled, 1, 1"),
        ("totals / totals.sum()", "totals / len(X)"),
        ("(totals[c] + 1)", "totals[c]"),
        ("np.diag(prior_variances)", "prior_variances"),
        ("X - means[c]", "X"),
    ],
    "em_lower_bound": [
        *EXPECTED_LABEL_MISUSED,
        (" - np.log(np.where(R > 0, R, 1))", ""),
        ("log_joint - np.log", "log_joint + np.log"),
        ("np.where(R > 0, R, 1)", "R"),
        ("labeled, 1, unlabeled_weight", "labeled, 0, unlabeled_weight"),
        ("labeled, 1, unlabeled_weight", "labeled, 1, 1"),
    ],
    "em_experiment": [
        ("refit_gaussians(X, expected,", "refit_gaussians(X, np.sign(expected),"),
        ("1 if iteration else 0", "1"),
        ("1 if iteration else 0", "0"),
        ("[~labeled]", ""),
        ("refit_gaussians(X, expected,", "refit_gaussians(X, y,"),
        ("*theta), partial)", "*theta), partial * np.nan)"),
    ],
    "faulty_em_step": [
        ("enumerate(guesses)", "enumerate(guesses[:1])"),
        ("enumerate(guesses)", "enumerate(guesses[:-1])"),
        ("after < before - 1e-6", "after <= before"),
        ("log_joints[t], partial", "log_joints[t + 1], partial"),
        # Watching the likelihood instead of the bound.
        (
            "log_joints[t + 1], expected,",
            "log_joints[t + 1], expected_labels(log_joints[t + 1], partial),",
        ),
    ],
    "em_concepts": [('"B"', '"A"')],
}
LIBRARY = {
    "gaussian_log_joint": """
        from scipy.stats import multivariate_normal
        columns = [multivariate_normal(*p).logpdf(X) for p in zip(means, covariances)]
        return np.transpose(columns) + np.log(shares)
    """,
    "expected_labels": """
        R = sslbook.generative.e_step(log_joint)[0]
        return np.where(np.isnan(partial), R @ [-1, 1], partial)
    """,
    "refit_gaussians": """
        gaussian = sslbook.generative.Gaussian(prior_variances, 1)
        V = (1 + np.outer(expected, [-1, 1])) / 2
        V[~labeled] *= unlabeled_weight
        shares = sslbook.generative.m_step(gaussian, X, V)
        return shares, gaussian.means, gaussian.covariances
    """,
    "em_experiment": """
        model = sslbook.GaussianEM("full").fit(X, partial)
        return [model.score(X, y)] * n_iterations
    """,
}
RIGHT = {
    "gaussian_log_joint": """
        def one(x, c):
            root = np.linalg.cholesky(covariances[c])
            z = np.linalg.inv(root) @ (x - means[c])
            scale = np.prod(np.diag(root) * np.sqrt(2 * np.pi))
            return np.log(shares[c] / scale) - z @ z / 2
        return [[one(x, 0), one(x, 1)] for x in X]
    """,
    "expected_labels": """
        from scipy.special import softmax
        log_joint[partial == 1, 0] = log_joint[partial == -1, 1] = -np.inf
        return list(2 * softmax(log_joint, axis=1)[:, 1] - 1)
    """,
    "refit_gaussians": """
        sizes, means, covariances = [], [], []
        for label in (-1, 1):
            v = (1 + label * expected) / 2
            v[~labeled] *= unlabeled_weight
            N, S = v.sum(), np.cov(X.T, aweights=v, bias=True)
            sizes.append(N)
            means.append(np.average(X, axis=0, weights=v))
            covariances.append((N * S + np.diag(prior_variances)) / (N + 1))
        return [[N / sum(sizes) for N in sizes], means, covariances]
    """,
    "em_lower_bound": """
        total = 0
        for (minus, plus), label, known in zip(log_joint, expected, labeled):
            if known:
                total += plus if label == 1 else minus
                continue
            for r, value in [((1 + label) / 2, plus), ((1 - label) / 2, minus)]:
                total += unlabeled_weight * r * (value - np.log(r)) if r else 0
        return float(total)
    """,
    "em_experiment": """
        L, U, scores = partial == partial, partial != partial, np.zeros(n_iterations)
        theta = refit_gaussians(X[L], partial[L], L[L], 1, prior_variances)
        for t in range(n_iterations):
            soft = expected_labels(gaussian_log_joint(X, *theta), partial)
            scores[t] = sum(soft[U] * y[U] > 0) / sum(U)
            theta = refit_gaussians(X, soft, L, 1, prior_variances)
        return scores
    """,
    "faulty_em_step": """
        def B(log_joint, soft):
            return em_lower_bound(log_joint, soft, partial == partial, 1)
        old = np.array([B(J, soft) for J, soft in zip(log_joints, guesses)])
        new = np.array([B(J, soft) for J, soft in zip(log_joints[1:], guesses)])
        top = np.array([B(J, expected_labels(J, partial)) for J in log_joints[:-1]])
        if any(new < old - 1e-3):
            return "M"
        return "E" if any(top > old + 1e-3) else "neither"
    """,
    "em_concepts": 'return "ddb"',
}
PARTIAL = {
    "gaussian_log_joint": [
        ("2 * np.pi * covariance", "covariance", 2),
        ("(squared + volume) / 2", "(squared + volume / 2)", 2),
        ("np.log(share) - ", "-", 2.5),
        ("np.column_stack(columns)", "np.log(np.exp(np.column_stack(columns)))", 2.5),
    ],
    "expected_labels": [
        (" / 2)", ")", 1),
        ("np.where(np.isnan(partial), guesses, partial)", "guesses", 1.5),
        (
            "np.tanh((log_joint[:, 1] - log_joint[:, 0]) / 2)",
            "np.exp(log_joint) @ [-1, 1] / np.exp(log_joint).sum(axis=1)",
            1.5,
        ),
    ],
    "refit_gaussians": [
        ("totals / totals.sum()", "totals", 3.5),
        ("totals.sum(), means,", "totals.sum(), means.T,", 3),
        ("(totals[c] + 1)", "totals[c]", 2.5),
        ("labeled, 1, unlabeled_weight", "labeled, 1, 1", 3),
    ],
    "em_lower_bound": [
        ("np.where(R > 0, R, 1)", "R", 2.5),
        ("labeled, 1, unlabeled_weight", "labeled, 0, unlabeled_weight", 2.5),
        ("R * (log_joint - np.log", "(R.round() * log_joint - R * np.log", 2),
        (" - np.log(np.where(R > 0, R, 1))", "", 2),
        ("labeled, 1, unlabeled_weight", "labeled, 1, 1", 2.5),
    ],
    "em_experiment": [
        ("return accuracies", "return [0.5, *accuracies[1:]]", 2),
        ("1 if iteration else 0", "0", 1),
    ],
    "faulty_em_step": [
        ('return "E"', "continue", 1),
        ("after < before - 1e-6", "after <= before", 1),
    ],
}
PASTED = {
    "refit_gaussians": """
        from sslbook.generative import Gaussian, m_step
        gaussian, V = Gaussian(prior_variances, 1), np.c_[1 - expected, 1 + expected]
        return m_step(gaussian, X, V / 2), gaussian.means, gaussian.covariances
    """,
    "em_experiment": """
        from itertools import islice
        from sslbook.generative import Gaussian, em_steps
        pool, known = np.isnan(partial), partial[:, None] == [-1, 1]
        model, allowed = Gaussian(prior_variances, 1), known | pool[:, None]
        steps = em_steps(model, X, 1.0 * known, allowed, np.ones(len(X)))
        return [
            np.mean((step.responsibilities.argmax(axis=1) == (y > 0))[pool])
            for step in islice(steps, n_iterations)
        ]
    """,
    "faulty_em_step": """
        return "E" if any(all(np.round(g) == g) for g in guesses) else "neither"
    """,
}
