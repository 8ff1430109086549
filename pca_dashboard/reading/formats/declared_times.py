"""The dates and durations of SPSS, Stata and SAS: numbers whose display format says what they count.

pyreadstat is not asked to convert them, since it knows only the commonest formats and wraps durations at 24
hours.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Floats, Strings
from pca_dashboard.reading.formats.columnar import as_text
from pca_dashboard.reading.formats.input_file import Meaning

_DAY = 86_400  # seconds
_YEAR = 365 * _DAY
_SPSS_EPOCH = np.datetime64("1582-10-14", "ms")
_EPOCH = np.datetime64("1960-01-01", "ms")  # the moment from which Stata and SAS count
_STATA_WEEKS = 52  # Stata gives every year 52 weeks, and the last one takes the days that are left over
# The most seconds that a time may lie from its epoch. Much farther on, a year would have five digits.
_FARTHEST = 8000 * _YEAR
_SECOND_DIGITS = 6  # durations are written to the microsecond


def _moments(seconds: Floats, epoch: np.datetime64 = _EPOCH) -> Strings:
    """Write seconds since the epoch as dates, with the time of day unless that is midnight."""
    milliseconds = np.where(np.abs(seconds) < _FARTHEST, np.round(seconds * 1000), np.nan)
    return as_text(pa.array(epoch + milliseconds.astype("timedelta64[ms]")))


def _days(days: Floats) -> Strings:
    """Write days since January 1960 as dates."""
    return _moments(np.floor(days) * _DAY)


def _first_days(months: Floats) -> Floats:
    """Return the first day of each month. Both months and days count from January 1960."""
    starts = _EPOCH.astype("datetime64[M]") + months.astype("timedelta64[M]")
    return np.asarray(
        (starts.astype("datetime64[D]") - _EPOCH.astype("datetime64[D]")) / np.timedelta64(1, "D")
    )


def _periods(periods: Floats, months: int) -> Strings:
    """Write periods of so many months, counted from January 1960, as the dates of their first days."""
    return _days(_first_days(np.floor(periods) * months))


def _weeks(weeks: Floats) -> Strings:
    """Write Stata's weeks, counted from January 1960, as the dates of their first days."""
    years, week = np.divmod(np.floor(weeks), _STATA_WEEKS)
    return _days(_first_days(12 * years) + 7 * week)


def _durations(seconds: Floats) -> Strings:
    """Write each number of seconds as hours, minutes and seconds, such as 183:53:03."""
    known = np.abs(seconds) < _FARTHEST
    size = np.round(np.abs(np.where(known, seconds, 0)), _SECOND_DIGITS)
    minutes, rest = np.divmod(size, 60)
    hours, minutes = np.divmod(minutes, 60)
    # Adding 100 and cutting off the leading 1 gives every number two digits before its fraction.
    padded = [np.round(part + 100, _SECOND_DIGITS) for part in (minutes, rest)]
    parts = [pc.utf8_slice_codeunits(as_text(pa.array(part)), 1) for part in padded]
    text = pc.binary_join_element_wise(pc.utf8_lpad(as_text(pa.array(hours)), 2, "0"), *parts, ":")
    signed = pc.binary_join_element_wise(pc.if_else(seconds < 0, "-", ""), text, "")
    return pc.if_else(known, signed, "")


def _clock_times(seconds: Floats) -> Strings:
    """Write seconds whose format shows only a time.

    A value of a year or more is taken for a moment whose date is merely hidden, and is written with its date.
    """
    return pc.if_else(np.abs(seconds) < _YEAR, _durations(seconds), _moments(seconds))


@dataclass(frozen=True)
class TimeFormat:
    """A family of display formats, and the function that writes their numbers as text."""

    pattern: str  # a regular expression for the whole of a display format
    write: Callable[[Floats], Strings]


# The width and the decimals that may end a format's name, such as the 11.2 of TIME11.2.
_WIDTH = r"\d*(?:\.\d*)?"
# SPSS counts seconds, both for dates (DATE11, ADATE10, DATETIME20) and for durations (TIME8, DTIME11).
_SPSS = (
    TimeFormat(
        rf"(?:[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR){_WIDTH}", partial(_moments, epoch=_SPSS_EPOCH)
    ),
    TimeFormat(rf"[DM]?TIME{_WIDTH}", _durations),
)
# In Stata, the letter after %t says what is counted: milliseconds (%tc), days (%td, or %d in old files),
# weeks, months, quarters or half-years. The rest only sets the display, as in %tdCCYY-NN-DD.
_STATA = (
    # A display without a date, such as %tcHH:MM:SS.
    TimeFormat(
        r"%-?t[cC](?:[Hh]{2}|Hh|MM|mm|SS|ss?|[aA]\.?[mM]|[-_:., +])+", lambda ms: _clock_times(ms / 1000)
    ),
    # %tC also counts leap seconds. They add up to less than a minute, and are ignored.
    TimeFormat(r"%-?t[cC].*", lambda ms: _moments(ms / 1000)),
    TimeFormat(r"%-?t?d.*", _days),
    TimeFormat(r"%-?tw.*", _weeks),
    TimeFormat(r"%-?tm.*", partial(_periods, months=1)),
    TimeFormat(r"%-?tq.*", partial(_periods, months=3)),
    TimeFormat(r"%-?th.*", partial(_periods, months=6)),
)
# The formats of SAS that count seconds since the epoch, such as DATETIME, DTDATE or E8601DT.
_SAS_MOMENTS = (
    r"DATETIME|DATEAMPM|MDYAMPM|DT(?:DATE|MONYY|WKDATX|YEAR|YYQC)|(?:[BE]|IS)8601(?:D[NTXZ]|LX)|NLDATM\w*"
)
# The formats of SAS that count days since the epoch, such as DATE, YYMMDD, WEEKDATE or E8601DA.
_SAS_DAYS = (
    r"DATE|DAY|DOWNAME|JULDAY|JULIAN|MINGUO|MONNAME|MONTH|MONYY|NENGO|QTRR?|YEAR|YYMON|WEEK(?:DAY|[UVW])|"
    r"(?:WEEK|WORD)DAT[EX]|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYWEEK[UVW]|(?:[BE]|IS)8601DA|"
    r"NLDATE\w*|EURDF(?:DD|DE|DN|DWN|MN|MY|WDX|WKX)"
)
_SAS = (
    TimeFormat(rf"(?i:{_SAS_MOMENTS}|EURDFDT){_WIDTH}", _moments),
    TimeFormat(rf"(?i:{_SAS_DAYS}){_WIDTH}", _days),
    TimeFormat(rf"(?i:TIME|HHMM|HOUR|MMSS){_WIDTH}", _durations),
    TimeFormat(rf"(?i:TOD|TIMEAMPM|NLTIM(?:E|AP)|(?:[BE]|IS)8601(?:T[MXZ]|LZ)){_WIDTH}", _clock_times),
)
_FORMATS = {"sav": _SPSS, "por": _SPSS, "dta": _STATA, "sas7bdat": _SAS, "xpt": _SAS}

_YEARS = r"%-?ty.*"  # Stata's format for calendar years
# Formats whose numbers are codes: SPSS's days of the week and months of the year, and Stata's business days
# (%tb) and generic periods (%tg), whose calendar or length is not in the file.
_SPSS_CODES = rf"(?:WKDAY|MONTH){_WIDTH}"
_CODES = {"sav": _SPSS_CODES, "por": _SPSS_CODES, "dta": r"%-?t[bg].*"}


def time_writer(kind: str, display_format: str) -> Callable[[Floats], Strings] | None:
    """Return the function that writes numbers of this display format as text, or None if it is not a time.

    `kind` is the file's format: "sav", "por", "dta", "sas7bdat" or "xpt".
    """
    return next((one.write for one in _FORMATS[kind] if re.fullmatch(one.pattern, display_format)), None)


def calendar_meaning(kind: str, display_format: str) -> Meaning | None:
    """Return "year" or "code" for a format of times that stay plain numbers, and None for any other."""
    if re.fullmatch(_YEARS, display_format):
        return "year"
    if kind in _CODES and re.fullmatch(_CODES[kind], display_format):
        return "code"
    return None
