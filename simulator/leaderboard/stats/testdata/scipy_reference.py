"""Writes scipy.json: SciPy's answers on two measures that are means, ERDE5 and accuracy.

Run it in this folder, with numpy and scipy installed.
"""

import json
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

DRAWS = 200_000
rng = np.random.default_rng(1)


def pooled_mean(*strata: Floats, axis: int) -> Floats:
    return np.asarray(np.concatenate(strata, axis=axis).mean(axis=axis))


def mean_difference(a: Floats, b: Floats, axis: int) -> Floats:
    return np.asarray((a - b).mean(axis=axis))


def interval(values: Floats, labels: Ints) -> list[float]:
    strata = [values[labels == label] for label in np.unique(labels)]
    result = stats.bootstrap(strata, pooled_mean, n_resamples=DRAWS, batch=5000, method="percentile", rng=rng)
    return [float(bound) for bound in result.confidence_interval]


def case(measure: str, labels: Ints, answers: list[Ints], values: list[Floats]) -> dict[str, object]:
    test = stats.permutation_test(
        values, mean_difference, permutation_type="samples", n_resamples=DRAWS, batch=5000, rng=rng
    )
    return {
        "measure": measure,
        "labels": labels.tolist(),
        "answers": [run.tolist() for run in answers],
        "interval": interval(values[0], labels),
        "difference": interval(values[0] - values[1], labels),
        "p": float(test.pvalue),
    }


def erde5() -> dict[str, object]:
    labels = (np.arange(300) % 5 == 0).astype(np.int64)
    alerts = [
        rng.integers(1, 10, labels.size) * (rng.random(labels.size) < np.where(labels == 1, recall, 0.15))
        for recall in (0.85, 0.7)
    ]
    costs = [
        np.where(labels == 1, np.where(k > 0, 1 - 1 / (1 + np.exp(k - 5)), 1), (k > 0) * labels.mean()) for k in alerts
    ]
    return case("erde5", labels, alerts, costs)


def accuracy() -> dict[str, object]:
    labels = rng.integers(0, 3, 300)
    answers = [np.where(rng.random(300) < skill, labels, rng.integers(0, 3, 300)) for skill in (0.6, 0.5)]
    return case("accuracy", labels, answers, [(run == labels).astype(np.float64) for run in answers])


def main() -> None:
    x, y = rng.integers(1, 7, (2, 15))
    reference = {
        "scipy": scipy.__version__,
        "means": [erde5(), accuracy()],
        "tau": {"x": x.tolist(), "y": y.tolist(), "tau": float(stats.kendalltau(x, y).statistic)},
    }
    Path("scipy.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
