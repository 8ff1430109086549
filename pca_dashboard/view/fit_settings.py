"""The settings that change the numbers of a fit. A `View` adds those that change how it is shown."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pca_core.decomposition import Scaling
from pca_dashboard.view.declarations import ColumnUse, Holds, Text
from pca_dashboard.view.field_types import Name, Positions, Transforms


class FitSettings(BaseModel):
    """The settings that decide which table is decomposed, and how."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True)

    center: bool = True
    scale: bool = True
    # Whether scaling divides by the square root of the standard deviation, in place of the deviation itself.
    pareto: bool = False
    # Variances divide by the number of samples less this.
    ddof: int = Field(default=1, ge=0, le=1)
    missing: Literal["iterative", "mean", "drop"] = "iterative"
    transform: Transforms = "none"
    # The window and the order of the derivative are those of the transform `savgol`.
    window: int = Field(default=11, ge=3, le=999, title="Window")
    derivative: int = Field(default=1, ge=0, le=2)
    # Only this many of the most variable variables take part; 0 keeps all.
    top: int = Field(default=0, ge=0, title="Keep the N most variable")
    without_rows: Annotated[Positions, Holds.POSITIONS] = ""
    without_variables: Annotated[Positions, Holds.POSITIONS] = ""
    # The groups that take part, or "~" and the hash of a stored list of them. See `Source.categories`.
    category: Annotated[tuple[Name, ...], Text.COLUMN] = Field(default=(), max_length=1000)
    # The levels whose samples are fitted, each written as "site: north".
    only: Annotated[tuple[Name, ...], Text.LEVEL] = Field(default=(), max_length=200)
    # The group whose levels' means are removed before the fit.
    adjust: Annotated[Name, Text.COLUMN, ColumnUse.BATCH] = ""

    @field_validator("window")
    @classmethod
    def _has_a_middle(cls, window: int) -> int:
        """Refuse an even window. The error's text is what the user is told that the value must be."""
        if window % 2 == 0:
            raise ValueError("an odd number")
        return window

    @property
    def transforms(self) -> list[str]:
        """The names of the transforms, in the order in which they are applied."""
        return [] if self.transform == "none" else self.transform.split(",")

    @property
    def scaling(self) -> Scaling:
        """The settings `scale` and `pareto` together, as the core takes them."""
        if not self.scale:
            return "none"
        return "pareto" if self.pareto else "unit"

    @property
    def fit_settings(self) -> dict[str, Any]:
        """The values of this class's own settings, without those that a `View` adds."""
        return self.model_dump(include=set(FitSettings.model_fields))
