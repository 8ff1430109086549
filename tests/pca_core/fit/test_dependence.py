import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris

from pca_core.decomposition import decompose
from pca_core.fit.dependence import Dependence, dependent_variables
from tests.pca_core.examples import SURVEY, planted

IRIS = load_iris().data


def dependent(x, **options):
    return dependent_variables(x, decompose(x, **options))


@pytest.mark.parametrize("options", [{"scaling": "unit"}, {"center": False}, {"n_components": 2}])
@pytest.mark.parametrize(
    ("extra", "others", "kind"),
    [
        (IRIS[:, 1] * 1.8 + 32, (1,), "copy"),
        (IRIS[:, 0] + IRIS[:, 2], (0, 2), "sum"),
        (IRIS[:, 0] - 2 * IRIS[:, 3], (0, 3), "combination"),
        (IRIS.mean(axis=1).round(1), (0, 1, 2, 3), "combination"),
    ],
)
def test_a_variable_made_from_others_is_named_with_them(extra, others, kind, options):
    assert dependent(np.column_stack([IRIS, extra]), **options) == [Dependence(4, others, kind)]


def test_a_total_is_named_as_the_sum_even_when_it_comes_first():
    assert dependent(np.column_stack([SURVEY.sum(axis=1), SURVEY])) == [Dependence(0, (1, 2, 3, 4), "sum")]


def test_a_total_of_rounded_parts_is_a_sum():
    parts = 10 * planted(40, 3, 0)
    assert dependent(np.column_stack([parts, parts.sum(axis=1)]).round(1)) == [
        Dependence(3, (0, 1, 2), "sum")
    ]


def test_in_a_wide_table_only_copies_count():
    x = planted(10, 30, 2)
    assert dependent(x) == []
    assert dependent(np.column_stack([x, x[:, 3]])) == [Dependence(30, (3,), "copy")]


def test_strong_correlation_is_not_dependence():
    assert dependent(load_breast_cancer().data, scaling="unit") == []
