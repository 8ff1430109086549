import numpy as np
import pandas as pd
import pytest

from tests.layouts.pages import text_of
from tests.pca_core.examples import with_singular_values
from tests.tables import measurements


def test_a_small_tables_stability_shows_unasked_and_a_large_ones_waits(analyse, show):
    assert "Intervals of the shares" in text_of(show(analyse(measurements()), "tab=components"))
    assert "Resampling takes a moment" in text_of(show(analyse(measurements(21_000)), "tab=components"))


@pytest.mark.parametrize(
    ("k", "gap", "said", "not_said"),
    [
        (3, False, ["kept components are distinct"], "interchangeable"),
        (
            15,
            False,
            ["From PC12 to PC16, no eigenvalue can be told from the next", "first 10 components only"],
            "are distinct",
        ),
        (0, False, ["none was compared"], "are distinct"),
        (
            3,
            True,
            ["kept components are distinct", "wider for the values that were estimated"],
            "interchangeable",
        ),
    ],
)
def test_the_verdict_on_stability_covers_the_kept_components_and_no_more(
    analyse, show, k, gap, said, not_said
):
    table = pd.DataFrame(
        with_singular_values(400, 16, [*(2.0 ** np.arange(11, 0, -1)), *[1] * 5])
    ).add_prefix("v")
    if gap:
        table.iloc[0, 0] = np.nan
    text = text_of(show(analyse(table), f"tab=components&scale=0&intervals=1&k={k}"))
    assert all(words in text for words in said) and not_said not in text
