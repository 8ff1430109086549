"""A field for one line of text, which assets/js/components/text-box.js draws."""

from layouts.dash_internals import OwnComponent


class TextBox(OwnComponent):
    """A text box that reports its `value` on Enter or on losing the focus or, if `live`, after every key.

    A box with a `draft` in place of a `value` starts with that text, and keeps whatever is typed over it.
    It also takes `id`, `placeholder`, `maxLength` and `inputMode`, and counts presses of Enter in `n_submit`.
    """
