"""The checks, with their fixes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.advice.headline import headline
from pca_dashboard.editing import edits
from pca_server.examples import open_example
from pca_server.stored import StoredView
from tests.tables import measurements, with_gaps


def texts(analysis):
    return " ".join(finding.text for finding in fit_checks.run_checks(analysis))


def with_outlier():
    table = measurements()
    table.loc[6, ["m1", "m3"]] += [400, -400]
    return table


def counts():
    random = np.random.default_rng(0)
    depth = np.linspace(1, 4, 12)[:, None]
    return pd.DataFrame(
        random.poisson(depth * np.geomspace(20, 5000, 20)), columns=[f"g{j}" for j in range(20)]
    )


def gappy():
    table = measurements(200, 6)
    table.iloc[:100, 2:] = table.iloc[:100, 2:].mask(np.random.default_rng(0).random((100, 6)) < 0.3)
    return table


def one_number_survey():
    rng = np.random.default_rng(0)
    answers = {f"Which {topic}?": rng.choice(["red", "blue", "grey"], 60) for topic in ("car", "hat", "door")}
    return pd.DataFrame({"age": rng.integers(18, 70, 60), **answers})


FAULTS = {
    "leaves out its 3 columns of categories": (one_number_survey(), {}),
    "m3 dominates through its units": (measurements().assign(m3=lambda t: t.m3 * 1000), {"scale": False}),
    "comes from s7": (with_outlier(), {"scale": False}),
    "follows the row totals": (counts(), {"scale": False}),
    "both is the sum of m1 and m2": (measurements().assign(both=lambda t: t.m1 + t.m2), {}),
    "is a copy of": (measurements().assign(again=lambda t: t.m1), {}),
    "rests on missing values": (gappy(), {}),
}


@pytest.mark.parametrize("evidence", FAULTS)
def test_a_check_fires_and_its_one_click_fixes_it(analyse, evidence):
    table, settings = FAULTS[evidence]
    analysis = analyse(table, **settings)
    (finding,) = [finding for finding in fit_checks.run_checks(analysis) if evidence in finding.text]
    view = edits.apply_fix(analysis, finding.fix)
    fixed = replace(analysis, view=view)
    assert evidence not in texts(fixed)


def test_a_survey_with_one_number_is_offered_famd_and_gets_no_finding(analyse):
    analysis = analyse(one_number_survey())
    assert headline(analysis) == ["PC1 (100.0%) only repeats age, since no other variable takes part."]
    first, *_ = fit_checks.run_checks(analysis)
    assert replace(analysis, view=edits.apply_fix(analysis, first.fix)).fit.method == "FAMD"


def test_a_trial_with_two_factors_is_not_offered_famd(analyse):
    assert "FAMD" not in texts(analyse(one_number_survey().iloc[:, :3]))


@pytest.mark.parametrize(("shape", "gaps"), [((100, 10), 0), ((30, 100), 0.2)])
def test_noise_is_called_noise(analyse, shape, gaps):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=shape)).add_prefix("n")
    analysis = analyse(with_gaps(noise, gaps))
    assert "No component stands out from noise" in texts(analysis)
    assert analysis.suggestion().noise_curve[0] > analysis.fit.model.eigenvalues[0]


@pytest.mark.parametrize("name", ["survey", "iris", "grades", "cloud"])
def test_sound_tables_raise_no_check(services, name):
    assert texts(StoredView(services, *open_example(services, name)).analysis) == ""
