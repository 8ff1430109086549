"""Every setting of an analysis. A view is a link's query string, and the parameters of the API."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlencode

from pydantic import Field, ValidationError

from pca_core.fit.mds import Metric
from pca_core.fit.rotation import Method
from pca_dashboard.errors import UserError
from pca_dashboard.invalid_values import describe_invalid
from pca_dashboard.view.declarations import Affects, ColumnUse, Declaration, Holds, Text
from pca_dashboard.view.field_types import (
    LONGEST_NAME,
    MOST_CLUSTERS,
    Camera,
    GroupColour,
    Name,
    NumberedName,
    Ordinal,
    Positions,
    Selection,
    Span,
    StoredId,
    Tab,
    Window,
)
from pca_dashboard.view.fit_settings import FitSettings

# Mail and chat programs add parameters that start like these to the links that pass through them.
TRACKING = ("utm_", "fbclid", "gclid", "mc_")


class View(FitSettings):
    """The settings of a fit, and of how it is displayed.

    Each field declares what it names, holds and affects: see declarations.py. Links spell two settings
    differently from their attributes, `rows` and `level`. Wherever a setting is named by text, as in
    `changed` or `value_of`, it is spelled as in a link.
    """

    # The number of components that are kept, and their rotation.
    k: int = Field(default=2, ge=0)
    rotation: Literal["none", Method] = "none"
    # The column whose rows are replicates of each other. None has it found, and "" says that there is none.
    unit: Annotated[Name | None, Text.COLUMN, ColumnUse.UNIT, Affects.LOOKS_ONLY] = None
    tab: Tab = "overview"
    # The components on the axes of the charts.
    x: Annotated[Ordinal, Holds.AXIS] = 1
    y: Annotated[Ordinal, Holds.AXIS] = 2
    z: Annotated[Ordinal, Holds.AXIS] = 3
    # The components whose signs are reversed.
    flip: Annotated[Positions, Holds.ONE_FILES_STATE] = ""
    names: Annotated[tuple[NumberedName, ...], Text.OWN_WORDS, Holds.ONE_FILES_STATE, Affects.LOOKS_ONLY] = (
        Field(
            default=(),
            max_length=50,
            description=f"a component's number and up to {LONGEST_NAME} letters, as 1:Size",
        )
    )

    # The groups that the view itself makes: clusters, if their number is not 0, and named selections.
    clusters: Annotated[int, Affects.LOOKS_ONLY] = Field(default=0, ge=0, le=MOST_CLUSTERS)
    cluster_names: Annotated[tuple[NumberedName, ...], Text.OWN_WORDS, Affects.LOOKS_ONLY] = Field(
        default=(),
        max_length=MOST_CLUSTERS,
        description=f"a cluster's number and up to {LONGEST_NAME} letters, as 1:Rural",
    )
    selections: Annotated[tuple[Selection, ...], Text.OWN_WORDS, Holds.POSITIONS, Affects.LOOKS_ONLY] = Field(
        default=(),
        max_length=12,
        description=f"positions and up to {LONGEST_NAME} letters, as 3,7-9:Odd ones",
    )

    # The dimensions of the map of distances whose signs are reversed. None follows `flip`.
    map_flip: Annotated[Positions | None, Holds.ONE_FILES_STATE] = None
    # The column that colours the samples. None is the first group, and "" is no column.
    colour: Annotated[Name | None, Text.COLUMN, ColumnUse.CHART, Affects.LOOKS_ONLY] = None
    colours: Annotated[tuple[GroupColour, ...], Text.COLOURED_LEVEL, Affects.LOOKS_ONLY] = Field(
        default=(), max_length=100, description="a colour and a group, as 1c64a8:north"
    )
    # The order of the levels in the legend.
    order: Annotated[tuple[Name, ...], Text.LEVEL, Affects.LOOKS_ONLY] = Field(default=(), max_length=100)
    grey: Annotated[bool, Affects.LOOKS_ONLY] = False
    size: Annotated[float | None, Affects.LOOKS_ONLY] = Field(default=None, ge=1, le=30, title="Point size")
    # The column that gives the points their shapes.
    shape: Annotated[Name, Text.COLUMN, ColumnUse.CHART, Affects.LOOKS_ONLY] = ""
    # The legend entries that are switched off.
    hide: Annotated[tuple[Name, ...], Text.LEVEL, Affects.LOOKS_ONLY] = Field(default=(), max_length=100)
    # The column that labels the points. None is the samples' names, and "" is no labels.
    label: Annotated[Name | None, Text.COLUMN, ColumnUse.CHART, Affects.LOOKS_ONLY] = None
    labels: Annotated[int | None, Affects.LOOKS_ONLY] = Field(
        default=None, ge=0, le=200, title="Labels, at most"
    )
    arrows: Annotated[int | None, Affects.LOOKS_ONLY] = Field(
        default=None, ge=0, le=100, title="Arrows, at most"
    )
    # Whether the biplot keeps the scores' distances or the loadings' lengths.
    biplot: Literal["scores", "loadings"] = "scores"
    ellipses: Annotated[bool, Affects.LOOKS_ONLY] = False
    zoom: Annotated[Window, Holds.POSITIONS, Affects.LOOKS_ONLY] = ""
    camera: Camera = ""

    # The share of the variance at which the cumulative chart draws its line.
    threshold: Annotated[float, Affects.LOOKS_ONLY] = Field(default=0.8, gt=0, le=1)
    # The number of components in the matrix of pairwise plots.
    pairs: int = Field(default=4, ge=2, le=6)
    # Whether bootstrap intervals are drawn, and with them a region around each arrow's tip.
    intervals: bool = False
    regions: bool = False
    # Whether the loadings table of an oblique rotation shows the structure in place of the pattern.
    structure: bool = False
    # The loadings table leaves loadings under this size blank.
    cut: float = Field(default=0.3, ge=0, lt=1)

    # The confidence level of the control limits.
    confidence: Annotated[float, Affects.LOOKS_ONLY] = Field(alias="level", default=0.95, ge=0.5, lt=1)
    selected: Annotated[Positions, Holds.POSITIONS, Affects.LOOKS_ONLY] = ""
    # The sample whose profile is shown, and whether it is counted among the new rows.
    sample: Annotated[Ordinal | None, Holds.POSITIONS, Affects.LOOKS_ONLY] = None
    sample_is_new: Annotated[bool, Holds.ONE_FILES_STATE, Affects.LOOKS_ONLY] = False
    # The component by which the samples are ranked. None follows `x`.
    rank_by: Annotated[Ordinal | None, Holds.AXIS, Affects.LOOKS_ONLY] = None
    # The column by which the ranking is sorted. A minus in front reverses the order.
    sort: Annotated[Name, Text.SORT_KEY, Affects.LOOKS_ONLY] = ""
    # Whether the samples that were left out are projected onto the fit.
    show_left_out: Annotated[bool, Holds.ONE_FILES_STATE] = False
    # The table of new rows that is projected onto the fit.
    new_rows_id: Annotated[StoredId, Holds.ONE_FILES_STATE] = Field(alias="rows", default="")

    distance: Metric = "euclidean"
    # The two variables on which the Step by step tab turns an axis by hand, and that axis's angle.
    first: Annotated[Name, Text.COLUMN, ColumnUse.CHART] = ""
    second: Annotated[Name, Text.COLUMN, ColumnUse.CHART] = ""
    angle: int = Field(default=0, ge=0, le=180)
    # The search in the open tab's list; and, on the Data tab, a range of columns and the first one shown.
    find: Annotated[Name, Text.SEARCH, Affects.LOOKS_ONLY] = Field(default="", title="Name contains")
    span: Span = Field(default="", title="Range")
    from_column: Ordinal = 1
    # The saved finding whose text is shown.
    finding: Annotated[StoredId, Holds.ONE_FILES_STATE, Affects.LOOKS_ONLY] = ""

    @property
    def rotated(self) -> int:
        """The greatest number of components that are rotated: k, or 0 without a rotation."""
        return 0 if self.rotation == "none" else self.k

    @property
    def component_settings(self) -> dict[str, Any]:
        """The settings that decide what the components are, with their values."""
        settings = self.fit_settings | {"rotation": self.rotation}
        if self.rotated:  # unrotated components are the same however many are kept
            settings["k"] = self.k
        return settings

    @property
    def named(self) -> dict[int, str]:
        """The names that the user gave to components, by their indices from 0."""
        return _by_index(self.names)

    @property
    def named_clusters(self) -> dict[int, str]:
        """The names that the user gave to clusters, by their indices from 0."""
        return _by_index(self.cluster_names)

    @property
    def named_selections(self) -> dict[str, str]:
        """The positions of the samples in each named selection, by its name."""
        pairs = (entry.split(":", 1) for entry in self.selections)
        return {name.strip(): rows for rows, name in pairs if name.strip()}

    @property
    def has_cluster_styling(self) -> bool:
        """Whether the view may hold a name, a colour or a place in the legend for one cluster."""
        styles_levels = bool(self.hide or self.order or self.colours)
        return bool(self.cluster_names) or (self.clusters > 0 and styles_levels)

    @property
    def cluster_settings(self) -> dict[str, Any]:
        """The settings that decide what the clusters are, with their values."""
        settings = self.fit_settings | {"clusters": self.clusters}
        if self.clusters:
            settings["k"] = self.k
        return settings

    @property
    def group_colours(self) -> dict[str, str]:
        """The colours that the user chose, as CSS writes them, by their levels."""
        pairs = (entry.split(":", 1) for entry in self.colours)
        return {level: f"#{colour}" for colour, level in pairs}

    @property
    def map_flips(self) -> str:
        """The dimensions of the map of distances whose signs are reversed."""
        return self.flip if self.map_flip is None else self.map_flip

    @classmethod
    def parse(cls, settings: Mapping[str, Any]) -> Self:
        """Return the view with these settings, or raise a `UserError` that names the one at fault."""
        given = {name: value for name, value in settings.items() if not name.startswith(TRACKING)}
        if str(given.pop("varimax", 0)).lower() in ("1", "true"):  # links of format 1 spell it this way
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
        """Return the view that a link's query string spells."""
        return cls.from_pairs(pairs_of(query))

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Return the view for a query's parameters, given as names with their values.

        A setting that holds several values is repeated in a query. Of any other, the last value counts.
        """
        settings: dict[str, Any] = {}
        for name, value in pairs:
            if name in _ATTRIBUTES and cls.default_of(name) == ():
                settings.setdefault(name, []).append(value)
            else:
                settings[name] = value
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

    def changed(self, /, **changes: Any) -> Self:
        """Return the view with these settings changed. They are checked as those of a link are."""
        return self.parse({**self.model_dump(), **changes})

    def changes_from(self, other: "View") -> dict[str, Any]:
        """Return the settings that differ from those of the other view, with this view's values."""
        before = other.model_dump()
        return {name: value for name, value in self.model_dump().items() if value != before[name]}

    def settings(self) -> list[tuple[str, str]]:
        """Return the parameters of this view's link, as names with their values.

        A link spells out k and the whole fit, so that a new default never changes its numbers. Any other
        setting is there only if it differs from its default.
        """
        always_spelled = {"k", *FitSettings.model_fields}
        if "savgol" not in self.transforms:
            always_spelled -= {"window", "derivative"}
        pairs = []
        for name, value in self.model_dump().items():
            if value == self.default_of(name) and (value == "" or name not in always_spelled):
                continue
            for one in value if isinstance(value, tuple) else [value]:
                pairs.append((name, str(int(one) if isinstance(one, bool) else one)))
        return pairs

    def query(self) -> str:
        """Return the query string of this view's link."""
        return query_of(self.settings())


# Each setting's attribute, by the name that links have for it.
_ATTRIBUTES = {field.alias or name: name for name, field in View.model_fields.items()}
TEXT_SETTINGS = {setting: kind for kind in Text for setting in View.settings_that_declare(kind)}


def _by_index(entries: tuple[str, ...]) -> dict[int, str]:
    """Return the names in entries such as "1:Size" by their index from 0, in order, but no blank one."""
    names = {}
    for entry in entries:
        number, name = entry.split(":", 1)
        if name.strip():
            names[int(number) - 1] = name.strip()
    return dict(sorted(names.items()))


def pairs_of(query: str) -> list[tuple[str, str]]:
    """Return the parameters of a query string, as names with their values."""
    return parse_qsl(query.removeprefix("?"), keep_blank_values=True)


def query_of(pairs: list[tuple[str, str]]) -> str:
    """Return the query string for these parameters. Commas and tildes stay readable."""
    return urlencode(pairs, safe=",~")
