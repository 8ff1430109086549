import numpy as np
import pandas as pd
import pytest

from pca_dashboard.model.variables import variable_order
from tests.tables import experiment, spectra


def questionnaire():
    random = np.random.default_rng(0)
    answers = np.repeat(random.normal(size=(200, 4)), 5, axis=1) + random.normal(size=(200, 20))
    return pd.DataFrame(answers, columns=[f"Q{j + 11}" for j in range(20)])


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (spectra(), True),
        (spectra(p=12).set_axis([f"{month}." for month in "abcdefghijkl"], axis=1).cumsum(axis=1), True),
        (spectra().sample(frac=1, axis=1, random_state=0), False),
        (experiment(), False),
        (questionnaire(), False),
    ],
    ids=["spectra", "a curve without numbers", "shuffled", "rising gene ids", "numbered questions"],
)
def test_variables_are_ordered_only_if_their_values_say_so(analyse, table, expected):
    assert variable_order.is_ordered(analyse(table).prepared_table) is expected
