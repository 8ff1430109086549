"""Every setting of an analysis. A view is the link's query string, and the API's parameters."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlencode

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from pca_core.decomposition import Scaling
from pca_core.fit.mds import Metric
from pca_core.fit.rotation import Method
from pca_dashboard.errors import UserError
from pca_dashboard.invalid_values import describe_invalid
from pca_dashboard.view.declarations import Affects, ColumnUse, Declaration, Holds, Text

Tab = Literal["overview", "components", "variables", "samples", "groups", "distances", "steps", "data"]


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

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True)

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
    without_rows: Annotated[Positions, Holds.POSITIONS] = ""
    without_variables: Annotated[Positions, Holds.POSITIONS] = ""
    # The groups that take part, or "~" and the hash of a stored list of them. See `Source.categories`.
    category: Annotated[tuple[Name, ...], Text.COLUMN] = Field(default=(), max_length=1000)
    # The levels that are fitted, as "site: north".
    only: Annotated[tuple[Name, ...], Text.LEVEL] = Field(default=(), max_length=200)
    # The group whose means are removed.
    adjust: Annotated[Name, Text.COLUMN, ColumnUse.BATCH] = ""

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
    """A fit, and how it is displayed.

    Links spell two settings differently from their attributes: `rows` and `level`. Wherever a setting is
    named by text, as in `changed` or `value_of`, it is spelled as in a link.
    """

    k: int = Field(default=2, ge=0)
    rotation: Literal["none", Method] = "none"  # of the k kept
    # The column whose rows are replicates of each other. None has it found, and "" says that there is none.
    unit: Annotated[Name | None, Text.COLUMN, ColumnUse.UNIT, Affects.LOOKS_ONLY] = None
    tab: Tab = "overview"
    x: Annotated[Ordinal, Holds.AXIS] = 1
    y: Annotated[Ordinal, Holds.AXIS] = 2
    z: Annotated[Ordinal, Holds.AXIS] = 3
    flip: Annotated[Positions, Holds.ONE_FILES_STATE] = ""
    names: Annotated[tuple[ComponentName, ...], Text.OWN_WORDS, Holds.ONE_FILES_STATE, Affects.LOOKS_ONLY] = (
        Field(
            default=(),
            max_length=50,
            description=f"a component's number and up to {LONGEST_NAME} letters, as 1:Size",
        )
    )
    clusters: Annotated[int, Affects.LOOKS_ONLY] = Field(default=0, ge=0, le=MOST_CLUSTERS)
    cluster_names: Annotated[tuple[ComponentName, ...], Text.OWN_WORDS, Affects.LOOKS_ONLY] = Field(
        default=(),
        max_length=MOST_CLUSTERS,
        description=f"a cluster's number and up to {LONGEST_NAME} letters, as 1:Rural",
    )
    selections: Annotated[tuple[Selection, ...], Text.OWN_WORDS, Holds.POSITIONS, Affects.LOOKS_ONLY] = Field(
        default=(),
        max_length=12,
        description=f"positions and up to {LONGEST_NAME} letters, as 3,7-9:Odd ones",
    )
    # Of the map of distances; None follows `flip`.
    map_flip: Annotated[Positions | None, Holds.ONE_FILES_STATE] = None
    # None is the first group, "" no column.
    colour: Annotated[Name | None, Text.COLUMN, ColumnUse.CHART, Affects.LOOKS_ONLY] = None
    colours: Annotated[tuple[GroupColour, ...], Text.COLOURED_LEVEL, Affects.LOOKS_ONLY] = Field(
        default=(), max_length=100, description="a colour and a group, as 1c64a8:north"
    )
    # In the legend.
    order: Annotated[tuple[Name, ...], Text.LEVEL, Affects.LOOKS_ONLY] = Field(default=(), max_length=100)
    grey: Annotated[bool, Affects.LOOKS_ONLY] = False
    size: Annotated[float | None, Affects.LOOKS_ONLY] = Field(default=None, ge=1, le=30, title="Point size")
    shape: Annotated[Name, Text.COLUMN, ColumnUse.CHART, Affects.LOOKS_ONLY] = ""
    # The legend entries that are switched off.
    hide: Annotated[tuple[Name, ...], Text.LEVEL, Affects.LOOKS_ONLY] = Field(default=(), max_length=100)
    # None is the samples' names, "" no labels.
    label: Annotated[Name | None, Text.COLUMN, ColumnUse.CHART, Affects.LOOKS_ONLY] = None
    labels: Annotated[int | None, Affects.LOOKS_ONLY] = Field(
        default=None, ge=0, le=200, title="Labels, at most"
    )
    arrows: Annotated[int | None, Affects.LOOKS_ONLY] = Field(
        default=None, ge=0, le=100, title="Arrows, at most"
    )
    biplot: Literal["scores", "loadings"] = "scores"
    ellipses: Annotated[bool, Affects.LOOKS_ONLY] = False
    zoom: Annotated[str, Holds.POSITIONS, Affects.LOOKS_ONLY] = Field(
        default="", pattern=rf"^(|{_NUMBER}(,{_NUMBER}){{3}})$", max_length=120
    )
    camera: str = Field(default="", pattern=rf"^(|{_NUMBER}(,{_NUMBER}){{2}})$", max_length=90)
    threshold: Annotated[float, Affects.LOOKS_ONLY] = Field(default=0.8, gt=0, le=1)
    pairs: int = Field(default=4, ge=2, le=6)
    intervals: bool = False
    regions: bool = False
    structure: bool = False  # in the loadings table of an oblique rotation, in place of the pattern
    cut: float = Field(default=0.3, ge=0, lt=1)  # the loadings table leaves smaller ones blank
    # The confidence level of the control limits.
    confidence: Annotated[float, Affects.LOOKS_ONLY] = Field(alias="level", default=0.95, ge=0.5, lt=1)
    selected: Annotated[Positions, Holds.POSITIONS, Affects.LOOKS_ONLY] = ""
    sample: Annotated[Ordinal | None, Holds.POSITIONS, Affects.LOOKS_ONLY] = None
    sample_is_new: Annotated[bool, Holds.ONE_FILES_STATE, Affects.LOOKS_ONLY] = False
    # None follows `x`.
    rank_by: Annotated[Ordinal | None, Holds.AXIS, Affects.LOOKS_ONLY] = None
    # A minus in front reverses it.
    sort: Annotated[Name, Text.SORT_KEY, Affects.LOOKS_ONLY] = ""
    show_left_out: Annotated[bool, Holds.ONE_FILES_STATE] = False
    # The dataset of new rows.
    new_rows_id: Annotated[str, Holds.ONE_FILES_STATE] = Field(
        alias="rows", default="", pattern=r"^\w{0,64}$"
    )
    distance: Metric = "euclidean"
    first: Annotated[Name, Text.COLUMN, ColumnUse.CHART] = ""
    second: Annotated[Name, Text.COLUMN, ColumnUse.CHART] = ""
    angle: int = Field(default=0, ge=0, le=180)
    find: Annotated[Name, Text.SEARCH, Affects.LOOKS_ONLY] = Field(default="", title="Name contains")
    span: str = Field(
        default="", pattern=rf"^(|{_RANGE})$", title="Range", description="positions such as 5-20"
    )
    from_column: Ordinal = 1
    # The saved finding whose text is shown.
    finding: Annotated[str, Holds.ONE_FILES_STATE, Affects.LOOKS_ONLY] = Field(
        default="", pattern=r"^\w{0,64}$"
    )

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
    def has_cluster_styling(self) -> bool:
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
            repeats = name in _ATTRIBUTES and cls.default_of(name) == ()
            settings[name] = [*settings.get(name, []), value] if repeats else value
        return cls.parse(settings)

    @classmethod
    def default_of(cls, setting: str) -> Any:
        """Return the default of a setting."""
        return cls.model_fields[_ATTRIBUTES[setting]].default

    @classmethod
    def settings_that_declare(cls, declaration: Declaration) -> list[str]:
        """Return the settings whose fields carry this declaration."""
        fields = cls.model_fields
        return [setting for setting, name in _ATTRIBUTES.items() if declaration in fields[name].metadata]

    def value_of(self, setting: str) -> Any:
        """Return the value of a setting."""
        return getattr(self, _ATTRIBUTES[setting])

    def without(self, *settings: str) -> Self:
        """Return the view with these settings back at their defaults."""
        return self.changed(**{setting: self.default_of(setting) for setting in settings})

    def of_distances(self) -> Self:
        """A distance matrix has only two tabs."""
        return self if self.tab == "data" else self.changed(tab="distances")

    def changed(self, /, **changes: Any) -> Self:
        return self.parse({**self.model_dump(), **changes})

    def changes_from(self, other: "View") -> dict[str, Any]:
        return dict(self.model_dump().items() - other.model_dump().items())

    def settings(self) -> list[tuple[str, str]]:
        """What a link spells out: k and the whole fit, so that no new default alters it, and any change."""
        unused = set() if "savgol" in self.transforms else {"window", "derivative"}
        spelled = {"k", *FitSettings.model_fields} - unused
        return [
            (name, str(int(one) if isinstance(one, bool) else one))
            for name, value in self.model_dump().items()
            if value != self.default_of(name) or (value != "" and name in spelled)
            for one in (value if isinstance(value, tuple) else [value])
        ]

    def query(self) -> str:
        return query_of(self.settings())


# Each setting's attribute, by the name that links have for it.
_ATTRIBUTES = {field.alias or name: name for name, field in View.model_fields.items()}
TEXT_SETTINGS = {setting: kind for kind in Text for setting in View.settings_that_declare(kind)}


def pairs_of(query: str) -> list[tuple[str, str]]:
    return parse_qsl(query.removeprefix("?"), keep_blank_values=True)


def query_of(pairs: list[tuple[str, str]]) -> str:
    return urlencode(pairs, safe=",~")
