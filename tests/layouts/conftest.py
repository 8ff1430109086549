from tests.layouts.pages import show

__all__ = ["show"]
