"""Write oracle.json: small problems, and scikit-learn's solutions to them."""

import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression


def main() -> None:
    random = np.random.default_rng(1)
    cases = []
    for classes, c, weighted in [(2, 1.0, False), (2, 20.0, True), (3, 1.0, False), (4, 0.1, True)]:
        # Columns of unlike scales and means, with zeros; eighths are exact in single precision.
        rows = random.normal(size=(80, 7)) * [1, 1, 1, 5, 0.3, 1, 2] + [0, 0, 6, 0, 0, 1, 0]
        rows = np.round(8 * rows * (random.random(rows.shape) < 0.7)) / 8 + 0.0
        labels = np.argmax(rows[:, [0, 1, 4, 6][:classes]] + random.normal(size=(80, classes)), axis=1)
        weights = random.integers(1, 9, 80) / 4 if weighted else None
        fit = LogisticRegression(C=c, tol=1e-12, max_iter=100_000).fit(rows, labels, weights)
        cases.append(
            {
                "c": c,
                "rows": rows.tolist(),
                "labels": labels.tolist(),
                "weights": None if weights is None else weights.tolist(),
                "model": {"weights": fit.coef_.tolist(), "biases": fit.intercept_.tolist()},
                "probabilities": fit.predict_proba(rows[:1])[0].tolist(),
            }
        )
    Path(__file__).with_name("oracle.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
