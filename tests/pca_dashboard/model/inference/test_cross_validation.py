import numpy as np
import pandas as pd
import pytest

from pca_dashboard.exports import methods
from pca_dashboard.model.inference.cross_validation import cross_validate
from tests.tables import measurements


def planted(n, p, rank, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(n, rank)) @ random.normal(size=(rank, p)) + random.normal(size=(n, p))
    return pd.DataFrame(x).add_prefix("v")


@pytest.mark.parametrize("rank", [0, 1, 3, 5, 20])
@pytest.mark.parametrize("shape", [(300, 100), (60, 300)])
def test_the_error_is_lowest_at_the_planted_rank(analyse, shape, rank):
    error = cross_validate(analyse(planted(*shape, rank), scale=False).fit).error
    assert error.argmin() == rank and error[-1] > error[rank]


def noise_for(case):
    """Tables in which no cell says anything about another, but for what the steps mix in."""
    table = planted(40, 8, 0) if case in ("clr", "snv") else planted(40, 120, 0)
    if case == "filled":
        table = table.mask(np.random.default_rng(1).random(table.shape) < 0.3)
    table = np.exp(table) if case == "clr" else table
    return table.assign(pair=[f"pair {i // 2}" for i in range(40)], kind=np.resize(list("abcab"), 40))


@pytest.mark.parametrize(
    ("case", "settings"),
    [
        ("scaled", {}),
        ("filled", {}),
        ("clr", {"transform": "clr", "scale": False}),
        ("clr", {"transform": "clr", "category": ["kind"]}),
        ("snv", {"transform": "snv", "scale": False}),
        ("smoothed", {"transform": "savgol", "derivative": 0}),
        ("differences", {"transform": "differences"}),
        ("adjusted", {"adjust": "pair"}),
        ("levels", {"category": ["kind"], "without_variables": "4-120"}),
    ],
)
def test_no_cell_helps_to_predict_itself(analyse, case, settings):
    error = cross_validate(analyse(noise_for(case), **settings).fit).error
    assert len(error) > 2 and error[0] > 1 and error.min() > 0.99 * error[0]


def test_with_no_component_a_cell_is_predicted_by_the_other_rows_mean(analyse):
    # Seven rows are left out one by one, and each lies n/(n − 1) times as far from the others' mean.
    assert cross_validate(analyse(planted(7, 5, 1)).fit).error[0] == pytest.approx((7 / 6) ** 2)


def test_a_large_table_is_validated_on_a_part_and_a_single_variable_not_at_all(analyse, client):
    def ask(table):
        return client.get(f"/api/datasets/{analyse(table).origin.id}/validation?scale=0").json

    large, single = ask(planted(6000, 30, 2)), ask(planted(30, 1, 0))
    assert large["best_k"] == 2 and "seeded 5,000 of the 6,000 samples" in large["notes"][-1]
    assert single["error"] is single["best_k"] is None and "too small" in single["notes"][-1]


def test_the_methods_say_that_k_was_validated_only_if_it_was(analyse):
    analysis = analyse(measurements(p=12), scale=False)
    assert "held-out" in methods.paragraph(analysis) and "held-out" not in methods.paragraph(
        analysis.changed(k=3)
    )
