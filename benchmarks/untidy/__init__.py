"""How often the page's conclusions are right on untidy tables whose truth is known."""
