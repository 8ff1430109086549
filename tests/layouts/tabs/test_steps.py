from tests.layouts.pages import text_of
from tests.tables import measurements


def test_the_steps_name_a_transform_and_say_what_k_gives(analyse, show):
    analysis = analyse(measurements())
    assert "natural logarithms" in text_of(show(analysis, "tab=steps&transform=log"))
    assert "every sample is rebuilt as the mean" in text_of(show(analysis, "tab=steps&k=0"))
    assert "the data again, with no residual" in text_of(show(analysis, "tab=steps&k=5"))
