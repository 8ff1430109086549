"""Puts pydantic's errors into words for users."""

from typing import Any

from pydantic import BaseModel

# What a field takes, by the first word of the type of pydantic's error.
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
# The same for the errors that name a bound, which fills the placeholder.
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
    """Return the sentences that say which of a model's fields got a bad value, and what it takes.

    A field with a title is called by that title, as its control is. A field of text may have a description,
    which then says what it takes.
    """
    name = str(problem["loc"][0])
    field = next(
        field for attribute, field in model.model_fields.items() if name == (field.alias or attribute)
    )
    # JSON can hold half of a character, which could not be sent back.
    given = str(problem["input"])[:40].encode(errors="replace").decode()
    refusal = f"“{field.title or name}” cannot be “{given}”."
    wanted = _wanted(problem, field.description)
    return f"{refusal} It must be {wanted}." if wanted else refusal


def _wanted(problem: Any, description: str | None) -> str | None:
    """Return what the field takes, such as "a whole number", or None if that cannot be put into words."""
    kind = problem["type"]
    if kind.startswith("string_") and description:
        return description
    if kind == "string_pattern_mismatch":
        return None
    if kind in _BOUNDS:
        return _BOUNDS[kind].format(**problem["ctx"])
    return _WANTED.get(kind.split("_")[0])
