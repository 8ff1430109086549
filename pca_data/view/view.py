"""Every setting of an analysis. A view is the link's query string, and the API's parameters."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlencode

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from pca_core.decomposition import Scaling
from pca_core.mds import Metric
from pca_core.rotation import Method
from pca_data.errors import UserError
from pca_data.validation import describe_invalid

Tab = Literal["overview", "components", "variables", "samples", "groups", "distances", "steps", "data"]


class Text(Enum):
    """What the free text of a setting stands for. Every setting that takes such text is annotated with one.

    `pca_data.analysis.sharing` uses this to keep a column that a link does not show out of the link's view.
    """

    COLUMN = "the name of a column"
    LEVEL = "a level of a group, alone or as in “site: north”"
    COLOURED_LEVEL = "a colour and a level, as in “1c64a8:north”"
    SORT_KEY = "a column of the ranking, as in “-group:site”"
    SEARCH = "a part of a name"
    OWN_WORDS = "a name that the user made up"


_RANGE = r"[1-9][0-9]{0,8}(-[1-9][0-9]{0,8})?"
_NUMBER = r"-?[0-9]+(\.[0-9]+)?(e-?[0-9]{1,2})?"
# Positions counted from 1, such as "3,7-9", or "~" and the hash of a stored list.
_POSITIONS = rf"{_RANGE}(,{_RANGE})*|~[0-9a-f]{{32}}"
Positions = Annotated[
    str,
    Field(
        pattern=rf"^(|{_POSITIONS})$",
        max_length=4000,
        description="positions such as 3,7-9",
    ),
]
Name = Annotated[str, Field(max_length=1000)]
Ordinal = Annotated[int, Field(ge=1, le=10**9)]
LONGEST_NAME = 40  # of a component, a cluster or a selection
MOST_CLUSTERS = 20
ComponentName = Annotated[str, Field(pattern=rf"^[1-9][0-9]{{0,3}}:[^\p{{Cc}}]{{1,{LONGEST_NAME}}}$")]
Selection = Annotated[
    str, Field(pattern=rf"^({_POSITIONS}):[^\p{{Cc}}]{{1,{LONGEST_NAME}}}$", max_length=1000)
]
GroupColour = Annotated[str, Field(pattern=r"^[0-9a-f]{6}:", max_length=1007)]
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
MOST_TRANSFORMS = 8
_TRANSFORM = f"({'|'.join(TRANSFORM_NAMES)})"

# Mail and chat programs add these to links that pass through them.
TRACKING = ("utm_", "fbclid", "gclid", "mc_")


def _by_index(entries: tuple[str, ...]) -> dict[int, str]:
    pairs = (entry.split(":", 1) for entry in entries)
    return dict(sorted({int(number) - 1: name.strip() for number, name in pairs if name.strip()}.items()))


class FitSettings(BaseModel):
    """The settings that change the numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    center: bool = True
    scale: bool = True
    pareto: bool = False  # when scaling, divide by the root of the standard deviation
    ddof: int = Field(default=1, ge=0, le=1)
    missing: Literal["iterative", "mean", "drop"] = "iterative"
    transform: str = Field(
        default="none",
        pattern=rf"^(none|{_TRANSFORM}(,{_TRANSFORM}){{0,{MOST_TRANSFORMS - 1}}})$",
        description=f"none, or up to {MOST_TRANSFORMS} of these with commas: {', '.join(TRANSFORM_NAMES)}",
    )
    window: int = Field(default=11, ge=3, le=999, title="Window")  # of savgol, like the next
    derivative: int = Field(default=1, ge=0, le=2)
    top: int = Field(default=0, ge=0, title="Keep the N most variable")  # 0 keeps all
    without_rows: Positions = ""
    without_variables: Positions = ""
    # The groups that take part, or "~" and the hash of a stored list of them. See `Source.categories`.
    category: Annotated[tuple[Name, ...], Text.COLUMN] = Field(default=(), max_length=1000)
    # The levels that are fitted, as "site: north".
    only: Annotated[tuple[Name, ...], Text.LEVEL] = Field(default=(), max_length=200)
    adjust: Annotated[Name, Text.COLUMN] = ""  # the group whose means are removed

    @field_validator("window")
    @classmethod
    def _has_a_middle(cls, window: int) -> int:
        if window % 2 == 0:
            raise ValueError("an odd number")
        return window

    @property
    def transforms(self) -> list[str]:
        return [] if self.transform == "none" else self.transform.split(",")

    @property
    def scaling(self) -> Scaling:
        return "none" if not self.scale else "pareto" if self.pareto else "unit"

    @property
    def fit_settings(self) -> dict[str, Any]:
        return self.model_dump(include=set(FitSettings.model_fields))


class View(FitSettings):
    """A fit, and how it is displayed."""

    k: int = Field(default=2, ge=0)
    rotation: Literal["none", Method] = "none"  # of the k kept
    # The column whose rows are replicates of each other. None has it found, and "" says that there is none.
    unit: Annotated[Name | None, Text.COLUMN] = None
    tab: Tab = "overview"
    x: Ordinal = 1
    y: Ordinal = 2
    z: Ordinal = 3
    flip: Positions = ""
    names: Annotated[tuple[ComponentName, ...], Text.OWN_WORDS] = Field(
        default=(),
        max_length=50,
        description=f"a component's number and up to {LONGEST_NAME} letters, as 1:Size",
    )
    clusters: int = Field(default=0, ge=0, le=MOST_CLUSTERS)
    cluster_names: Annotated[tuple[ComponentName, ...], Text.OWN_WORDS] = Field(
        default=(),
        max_length=MOST_CLUSTERS,
        description=f"a cluster's number and up to {LONGEST_NAME} letters, as 1:Rural",
    )
    selections: Annotated[tuple[Selection, ...], Text.OWN_WORDS] = Field(
        default=(),
        max_length=12,
        description=f"positions and up to {LONGEST_NAME} letters, as 3,7-9:Odd ones",
    )
    map_flip: Positions | None = None  # of the map of distances; None follows `flip`
    colour: Annotated[Name | None, Text.COLUMN] = None  # None is the first group, "" no column
    colours: Annotated[tuple[GroupColour, ...], Text.COLOURED_LEVEL] = Field(
        default=(), max_length=100, description="a colour and a group, as 1c64a8:north"
    )
    order: Annotated[tuple[Name, ...], Text.LEVEL] = Field(default=(), max_length=100)  # in the legend
    grey: bool = False
    size: float | None = Field(default=None, ge=1, le=30, title="Point size")
    shape: Annotated[Name, Text.COLUMN] = ""
    # The legend entries that are switched off.
    hide: Annotated[tuple[Name, ...], Text.LEVEL] = Field(default=(), max_length=100)
    label: Annotated[Name | None, Text.COLUMN] = None  # None is the samples' names, "" no labels
    labels: int | None = Field(default=None, ge=0, le=200, title="Labels, at most")
    arrows: int | None = Field(default=None, ge=0, le=100, title="Arrows, at most")
    biplot: Literal["scores", "loadings"] = "scores"
    ellipses: bool = False
    zoom: str = Field(default="", pattern=rf"^(|{_NUMBER}(,{_NUMBER}){{3}})$", max_length=120)
    camera: str = Field(default="", pattern=rf"^(|{_NUMBER}(,{_NUMBER}){{2}})$", max_length=90)
    threshold: float = Field(default=0.8, gt=0, le=1)
    pairs: int = Field(default=4, ge=2, le=6)
    intervals: bool = False
    regions: bool = False
    structure: bool = False  # in the loadings table of an oblique rotation, in place of the pattern
    cut: float = Field(default=0.3, ge=0, lt=1)  # the loadings table leaves smaller ones blank
    level: float = Field(default=0.95, ge=0.5, lt=1)
    selected: Positions = ""
    sample: Ordinal | None = None
    sample_is_new: bool = False
    rank_by: Ordinal | None = None  # None follows `x`
    sort: Annotated[Name, Text.SORT_KEY] = ""  # a minus in front reverses it
    show_left_out: bool = False
    rows: str = Field(default="", pattern=r"^\w{0,64}$")  # the dataset of new rows
    distance: Metric = "euclidean"
    first: Annotated[Name, Text.COLUMN] = ""
    second: Annotated[Name, Text.COLUMN] = ""
    angle: int = Field(default=0, ge=0, le=180)
    find: Annotated[Name, Text.SEARCH] = Field(default="", title="Name contains")
    span: str = Field(
        default="", pattern=rf"^(|{_RANGE})$", title="Range", description="positions such as 5-20"
    )
    from_column: Ordinal = 1
    finding: str = Field(default="", pattern=r"^\w{0,64}$")  # the saved finding whose text is shown

    @property
    def rotated(self) -> int:
        """How many of the components are rotated, at most."""
        return 0 if self.rotation == "none" else self.k

    @property
    def component_settings(self) -> dict[str, Any]:
        """Those that decide what the components are."""
        return self.fit_settings | {"rotation": self.rotation} | ({"k": self.k} if self.rotated else {})

    @property
    def named(self) -> dict[int, str]:
        """The names that the user gave, by their components' indices."""
        return _by_index(self.names)

    @property
    def named_clusters(self) -> dict[int, str]:
        return _by_index(self.cluster_names)

    @property
    def named_selections(self) -> dict[str, str]:
        """Each one's positions, by its name."""
        pairs = (entry.split(":", 1) for entry in self.selections)
        return {name.strip(): rows for rows, name in pairs if name.strip()}

    @property
    def dresses_clusters(self) -> bool:
        """Whether it may hold anything that belongs to one cluster."""
        return bool(self.cluster_names or (self.clusters and (self.hide or self.order or self.colours)))

    @property
    def cluster_settings(self) -> dict[str, Any]:
        """Those that decide what the clusters are."""
        return self.fit_settings | {"clusters": self.clusters} | ({"k": self.k} if self.clusters else {})

    @property
    def group_colours(self) -> dict[str, str]:
        return {entry[7:]: f"#{entry[:6]}" for entry in self.colours}

    @property
    def map_flips(self) -> str:
        return self.flip if self.map_flip is None else self.map_flip

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> Self:
        given = {name: value for name, value in settings.items() if not name.startswith(TRACKING)}
        if str(given.pop("varimax", 0)).lower() in ("1", "true"):  # as links of format 1 have it
            given.setdefault("rotation", "varimax")
        if "by" in given:  # the group that is compared is the one that colours the samples
            given["colour"] = given.pop("by")
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["type"] == "extra_forbidden":
                name = str(problem["loc"][0])[:40]
                raise UserError(f"There is no setting called “{name}”. Take it out of the link.") from None
            raise UserError(describe_invalid(problem, cls)) from None

    @classmethod
    def from_query(cls, query: str) -> Self:
        return cls.from_pairs(pairs_of(query))

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """A setting that holds several values is repeated; of any other, the last counts."""
        settings: dict[str, Any] = {}
        for name, value in pairs:
            repeats = name in cls.model_fields and cls.model_fields[name].default == ()
            settings[name] = [*settings.get(name, []), value] if repeats else value
        return cls.parse(settings)

    def of_distances(self) -> Self:
        """A distance matrix has only two tabs."""
        return self if self.tab == "data" else self.changed(tab="distances")

    def changed(self, /, **changes: Any) -> Self:
        return self.parse({**self.model_dump(), **changes})

    def changes_from(self, other: "View") -> dict[str, Any]:
        return dict(set(self) - set(other))

    def settings(self) -> list[tuple[str, str]]:
        """What a link spells out: k and the whole fit, so that no new default alters it, and any change."""
        unused = set() if "savgol" in self.transforms else {"window", "derivative"}
        spelled = {"k", *FitSettings.model_fields} - unused
        return [
            (name, str(int(one) if isinstance(one, bool) else one))
            for name, value in self
            if value != View.model_fields[name].default or (value != "" and name in spelled)
            for one in (value if isinstance(value, tuple) else [value])
        ]

    def query(self) -> str:
        return query_of(self.settings())


TEXT_SETTINGS = {
    name: kind
    for name, field in View.model_fields.items()
    for kind in field.metadata
    if isinstance(kind, Text)
}


def pairs_of(query: str) -> list[tuple[str, str]]:
    return parse_qsl(query.removeprefix("?"), keep_blank_values=True)


def query_of(pairs: list[tuple[str, str]]) -> str:
    return urlencode(pairs, safe=",~")
