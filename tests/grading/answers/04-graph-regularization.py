WRONG = {
    "neighbor_weights": [
        ("joined | joined.T", "joined"),
        ("joined | joined.T", "joined & joined.T"),
        ("/ sigma**2", "/ (2 * sigma**2)"),
        ("[k - 1]", "[k]"),
    ],
    "graph_laplacian": [
        ("np.diag(A.sum(axis=1)) - A", "A - np.diag(A.sum(axis=1))"),
        ("A.sum(axis=1)", "(A > 0).sum(axis=1)"),
        ("np.diag(A.sum(axis=1))", "A.sum(axis=1)"),
    ],
    "graph_penalty": [
        ("return graph_weight *", "return graph_weight / 2 *"),
        ("return graph_weight *", "return 2 * graph_weight *"),
        ("2 * graph_weight * L", "graph_weight * L"),
    ],
    "harmonic_scores": [
        ("-L[pool] @ Y", "L[pool] @ Y"),
        ("return F", "return F[pool]"),
        ("return F", "return np.linalg.solve(L + np.diag(~pool), Y)"),
    ],
    "graph_experiment": [
        ("(harmonic == y)[pool]", "harmonic == y"),
        (".fit(X, partial)", ".fit(X, y)"),
        ("y.max() + 1", "y.max()"),
    ],
    "undetermined_rows": [
        ("range(len(A))", "range(1)"),
        ("return ~reached", "return reached"),
        ("return ~reached", "return A.sum(axis=1) == 0"),
    ],
    "graph_concepts": [('"C"', '"A"')],
}
PARTIAL = {
    "neighbor_weights": [
        ("joined | joined.T", "joined & joined.T", 1),
        ("/ sigma**2", "/ (2 * sigma**2)", 2),
    ],
    "graph_penalty": [
        ("return graph_weight *", "return graph_weight / 2 *", 1.5),
        ("graph_weight *", "graph_weight / 2 *", 1.5),
        ("2 * graph_weight * L", "graph_weight * L", 1.5),
    ],
    "harmonic_scores": [
        ("-L[pool] @ Y", "L[pool] @ Y", 2.5),
        ("~Y.any(axis=1)", "np.arange(len(Y)) >= Y.sum()", 3),
        ("return F", "return F[pool]", 1.5),
    ],
    "graph_experiment": [
        (".fit(X, partial)", ".fit(X, y)", 2.5),
        ("y.max() + 1", "y.max()", 1),
        ("[pool]", "", 2.5),
    ],
}
PASTED = {
    "neighbor_weights": """
        from sslbook.graph import knn_graph
        return knn_graph(X, k, sigma).toarray()
    """,
    "graph_laplacian": """
        from sslbook.graph import laplacian
        return laplacian(A)
    """,
    "graph_penalty": "return 9.9, np.array([-0.6, -4.8, 4.2, 1.2])",
    "graph_experiment": "return 191 / 230, 222 / 230",
}
LIBRARY = {
    "neighbor_weights": "return sslbook.graph.knn_graph(X, k, sigma).toarray()",
    "graph_laplacian": "return sslbook.graph.laplacian(A)",
    "harmonic_scores": """
        A = np.diag(np.diag(L)) - L
        return sslbook.graph.harmonic_function(A, Y)
    """,
}
RIGHT = {
    "neighbor_weights": """
        from sklearn.neighbors import kneighbors_graph
        A = kneighbors_graph(X, k, mode="distance")
        A.data = np.exp(-((A.data / sigma) ** 2))
        return A.maximum(A.T)
    """,
    "graph_laplacian": """
        A *= -1
        np.fill_diagonal(A, -A.sum(axis=0))
        return A
    """,
    "graph_penalty": """
        slope = graph_weight * (L + L.T).dot(f)
        return [float(slope.dot(f)) / 2, list(slope)]
    """,
    "harmonic_scores": """
        F, labeled = Y.copy(), Y.sum(axis=1) > 0
        for _ in range(5000):
            F -= L @ F / np.diag(L)[:, None]
            F[labeled] = Y[labeled]
        return F
    """,
    "graph_experiment": """
        u = np.flatnonzero(partial != partial)
        Y = np.eye(len(set(y)))[y]
        Y[u] = 0
        F = harmonic_scores(graph_laplacian(A), Y)
        baseline = KNearestNeighbors(1).fit(X, partial).score(X[u], y[u])
        return [baseline, sum(F[u].argmax(1) == y[u]) / len(u)]
    """,
    "undetermined_rows": """
        from scipy.sparse.csgraph import connected_components
        piece = connected_components(A)[1]
        return [p not in piece[labeled] for p in piece]
    """,
    "graph_concepts": 'return "cbd"',
}
