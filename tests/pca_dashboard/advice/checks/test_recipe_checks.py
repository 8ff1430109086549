import numpy as np
import pandas as pd
import pytest

from pca_dashboard.advice.checks.fit_checks import run_checks
from pca_dashboard.editing.edits import apply_fix
from tests.tables import measurements, questionnaire, spectra


def usual_tables():
    random, curves = np.random.default_rng(0), spectra()
    parts = pd.DataFrame(100 * random.dirichlet([4, 3, 2, 2, 1], 50)).add_prefix("part ").round(2)
    skewed = pd.DataFrame(random.lognormal(0, 1.5, (200, 6))).add_prefix("level ")
    return {
        "nm": (curves, "snv"),
        "wavenumbers": (curves.set_axis([f"{4000 - 8 * j} cm-1" for j in range(120)], axis=1), "snv"),
        "years": (
            curves.set_axis([f"{1900 + j}" for j in range(120)], axis=1).assign(
                name=[f"n{i}" for i in range(30)]
            ),
            None,
        ),
        "days": (curves.set_axis([f"day {j + 1}" for j in range(120)], axis=1), None),
        "parts": (parts, "clr"),
        "skewed": (skewed, "log"),
        "skewed, with zeros": (skewed.round(1), "log1p"),
        "measurements": (measurements(), None),
        "ratings": (questionnaire(), None),
    }


@pytest.mark.parametrize("kind", usual_tables())
def test_a_check_offers_the_usual_steps_until_they_are_taken(analyse, kind):
    def offered(analysis):
        return [
            check.fix for check in run_checks(analysis) if check.fix and "transform" in check.fix.settings
        ]

    table, transform = usual_tables()[kind]
    analysis = analyse(table)
    assert [fix.settings["transform"] for fix in offered(analysis)] == [transform] * bool(transform)
    for fix in offered(analysis):
        fixed = analysis.changed(**apply_fix(analysis, fix).model_dump())
        assert fixed.view.scale == (transform in ("log", "log1p")) and not offered(fixed)
        assert not any("counts twice" in check.text for check in [*run_checks(analysis), *run_checks(fixed)])


def test_the_steps_for_spectra_leave_out_what_is_no_wavelength(analyse):
    analysis = analyse(spectra().assign(**{"Vitamin B12": np.linspace(60.5, 98.2, 30)}))
    (check,) = (check for check in run_checks(analysis) if "spectra" in check.text)
    assert check.label == "Use SNV, unscaled, without Vitamin B12"
    assert apply_fix(analysis, check.fix).without_variables == "121"
