import pickle

import pytest

from pca_core.errors import CannotRotate, CannotTransform, Cause, NotNumbers


@pytest.mark.parametrize(
    "error",
    [
        *(CannotTransform(cause, row=3, column=1, value=-2.5, shape=(9, 4)) for cause in Cause),
        CannotRotate("promax", 3),
        NotNumbers("text"),
    ],
    ids=repr,
)
def test_an_error_crosses_a_process_boundary_with_its_facts(error):
    copy = pickle.loads(pickle.dumps(error))
    assert type(copy) is type(error) and isinstance(copy, ValueError)
    assert vars(copy) == vars(error) and str(copy) == str(error)
