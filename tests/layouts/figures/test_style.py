import html

from layouts.figures import style
from tests.tables import MARKUP


def test_users_text_is_escaped_for_plotly():
    escaped = style.text(MARKUP)
    assert "<" not in escaped and "%{" not in escaped and html.unescape(escaped) == MARKUP
