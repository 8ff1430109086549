"""A field for one line of text, which the page's own scripts draw."""

from typing import Any

from dash.development.base_component import Component

PROPERTIES = ["id", "value", "draft", "live", "n_submit", "placeholder", "maxLength", "inputMode"]


class TextBox(Component):
    """A text box that reports its `value` on Enter or on losing the focus or, if `live`, after every key.

    A box with a `draft` in place of a `value` starts with that text, and keeps whatever is typed over it.
    """

    _namespace, _type = "pca_components", "TextBox"
    _children_props: Any = ()

    def __init__(self, **properties: Any) -> None:
        self._prop_names = self.available_properties = PROPERTIES
        self._valid_wildcard_attributes = self.available_wildcard_properties = list[str]()
        super().__init__(**properties)
