"""What the fields of a view declare about themselves, in their annotations.

Carrying a view to another reading, repeating it on another file, clearing it of ignored columns and keeping
a zoom all follow from these declarations. None of them has a list of settings of its own.
"""

from enum import Enum


class Text(Enum):
    """What the free text of a setting stands for. Every setting that takes such text declares one of these.

    `editing/sharing.py` uses this to keep an ignored column out of a link's view.
    """

    COLUMN = "the name of a column"
    LEVEL = "a level of a group, alone or as in “site: north”"
    COLOURED_LEVEL = "a colour and a level, as in “1c64a8:north”"
    SORT_KEY = "a column of the ranking, as in “-group:site”"
    SEARCH = "a part of a name"
    OWN_WORDS = "a name that the user made up"


class ColumnUse(Enum):
    """What a setting does with the one column that it names, and so which columns will do."""

    CHART = "a chart draws it, so any column that is shown will do"
    BATCH = "its levels are adjusted for, so it must be a group"
    UNIT = "its rows are replicates, so it must be a group or a label"


class Holds(Enum):
    """What a setting's value refers to, where that may be elsewhere or gone in another table."""

    POSITIONS = (
        "positions of samples or variables, or coordinates among them, which each reading numbers anew"
    )
    AXIS = "the number of the component that an axis shows, which follows that component to another file"
    ONE_FILES_STATE = "something else that is true of one file alone, and stays behind with it"


class Affects(Enum):
    """How far the effect of a setting reaches. A setting that declares nothing may move the points."""

    LOOKS_ONLY = "every point of a plot stays where it is, so a zoom still shows the same samples"


Declaration = Text | ColumnUse | Holds | Affects
