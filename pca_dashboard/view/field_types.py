"""The types of a view's fields, with the forms and the lengths that a link may give them."""

from typing import Annotated, Literal

from pydantic import Field

Tab = Literal["overview", "components", "variables", "samples", "groups", "distances", "steps", "data"]

LONGEST_NAME = 40  # letters, in the name that a user gives to a component, a cluster or a selection
MOST_CLUSTERS = 20
MOST_TRANSFORMS = 8
TRANSFORM_NAMES = (
    "log",
    "log1p",
    "zeros_as_missing",
    "logcpm",
    "logdepth",
    "hellinger",
    "clr",
    "snv",
    "msc",
    "savgol",
    "differences",
)

_RANGE = r"[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})?"  # such as 3 or 7-9
_POSITIONS = rf"{_RANGE}(,{_RANGE})*|~[0-9a-f]{{32}}"
_NUMBER = r"-?[0-9]+(\.[0-9]+)?(e-?[0-9]{1,2})?"
_OWN_NAME = rf"[^\p{{Cc}}]{{1,{LONGEST_NAME}}}"  # any characters but control characters
_TRANSFORM = f"({'|'.join(TRANSFORM_NAMES)})"

# Positions counted from 1, such as "3,7-9"; or "~" and the hash of a stored list. See positions.py.
Positions = Annotated[
    str, Field(pattern=rf"^(|{_POSITIONS})$", max_length=4000, description="positions such as 3,7-9")
]
# One run of positions, such as "5-20".
Span = Annotated[str, Field(pattern=rf"^(|{_RANGE})$", description="positions such as 5-20")]
# A position, or a component's number, counted from 1.
Ordinal = Annotated[int, Field(ge=1, le=10**9)]
# Text from the user's file, such as the name of a column or a level.
Name = Annotated[str, Field(max_length=1000)]
# The id of something that a server has stored.
StoredId = Annotated[str, Field(pattern=r"^\w{0,64}$")]
# The number of a component or a cluster, and the name that the user gave it, as in "1:Size".
NumberedName = Annotated[str, Field(pattern=rf"^[1-9][0-9]{{0,3}}:{_OWN_NAME}$")]
# Some samples, and the name that the user gave them, as in "3,7-9:Odd ones".
Selection = Annotated[str, Field(pattern=rf"^({_POSITIONS}):{_OWN_NAME}$", max_length=1000)]
# A colour in hexadecimal, and the level that is drawn in it, as in "1c64a8:north".
GroupColour = Annotated[str, Field(pattern=r"^[0-9a-f]{6}:", max_length=1007)]
# The two ends of a chart's x axis, and then those of its y axis.
Window = Annotated[str, Field(pattern=rf"^(|{_NUMBER}(,{_NUMBER}){{3}})$", max_length=120)]
# The x, y and z of the eye that looks at the 3-D chart.
Camera = Annotated[str, Field(pattern=rf"^(|{_NUMBER}(,{_NUMBER}){{2}})$", max_length=90)]
# The transforms in the order in which they are applied, as in "snv,savgol".
Transforms = Annotated[
    str,
    Field(
        pattern=rf"^(none|{_TRANSFORM}(,{_TRANSFORM}){{0,{MOST_TRANSFORMS - 1}}})$",
        description=f"none, or up to {MOST_TRANSFORMS} of these with commas: {', '.join(TRANSFORM_NAMES)}",
    ),
]
