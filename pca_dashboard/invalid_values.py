"""pydantic's findings, in the page's words."""

from typing import Any

from pydantic import BaseModel

_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "0 or 1",
    "string": "text",
    "tuple": "a list",
    "dict": "a set of names with values",
    "model": "a set of names with values",
}
_BOUNDS = {
    "greater_than": "more than {gt:g}",
    "greater_than_equal": "{ge:g} or more",
    "less_than": "less than {lt:g}",
    "less_than_equal": "at most {le:,}",
    "value_error": "{error}",
    "literal_error": "{expected}",
    "string_too_long": "at most {max_length:,} characters long",
    "too_long": "a list of at most {max_length:,}",
}


def describe_invalid(problem: Any, model: type[BaseModel]) -> str:
    """A field with a title is called by it, as its control is. Its description says what it takes."""
    name, kind = str(problem["loc"][0]), problem["type"]
    field = next(
        field for attribute, field in model.model_fields.items() if name == (field.alias or attribute)
    )
    wanted = _BOUNDS[kind].format(**problem["ctx"]) if kind in _BOUNDS else _WANTED.get(kind.split("_")[0])
    if kind.startswith("string_"):
        wanted = field.description or (wanted if kind != "string_pattern_mismatch" else None)
    advice = f" It must be {wanted}." if wanted else ""
    given = str(problem["input"])[:40].encode(errors="replace").decode()  # JSON can hold half a character
    return f"“{field.title or name}” cannot be “{given}”.{advice}"
