"""The date helpers of `pendulum` that Dag files use."""

import calendar
import datetime as std
from typing import Any, Self

from dagwright.host.stand_ins import StandIn
from dagwright.sdk.date_formats import format_date, strptime_pattern
from dagwright.sdk.zones import Timezone

UTC = utc = Timezone("UTC")
Time = time = std.time
WeekDay = calendar.Day
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = WeekDay

type Zone = str | float | std.tzinfo | None

_UNITS = ("year", "month", "day", "hour", "minute", "second", "microsecond")


def timezone(name: Zone) -> std.tzinfo | None:
    """A number is an offset in seconds."""
    if isinstance(name, (int, float)):
        return std.timezone(std.timedelta(seconds=name))
    return Timezone("UTC" if name == "local" else name) if isinstance(name, str) else name


fixed_timezone = FixedTimezone = timezone


def _zone(tz: Zone) -> std.tzinfo | None:
    """As a `tz` argument, a number is an offset in hours."""
    return timezone(tz * 3600 if isinstance(tz, (int, float)) else tz)


class _HasMore:
    """Pendulum has more than is here, so a name that is lacking is our limit."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return StandIn(f"pendulum.{type(self).__name__}.{name}")._derive()


def _total(unit: str, kind: type) -> Any:
    return lambda self: kind(self / std.timedelta(**{unit: 1}))


class Duration(std.timedelta, _HasMore):
    _calendar: dict[str, Any] | None = None
    """Its parts, if it was made from them: a month is then a month of the calendar."""

    in_weeks, total_weeks = _total("weeks", int), _total("weeks", float)
    in_days, total_days = _total("days", int), _total("days", float)
    in_hours, total_hours = _total("hours", int), _total("hours", float)
    in_minutes, total_minutes = _total("minutes", int), _total("minutes", float)
    in_seconds = _total("seconds", int)

    def as_timedelta(self) -> std.timedelta:
        return std.timedelta(seconds=self.total_seconds())


def _amounts(length: std.timedelta) -> dict[str, Any]:
    return getattr(length, "_calendar", None) or {"seconds": length.total_seconds()}


class _OnCalendar(_HasMore, std.date):
    """What a date and a datetime share."""

    day_of_week = property(lambda self: WeekDay(self.weekday()))
    day_of_year = property(lambda self: self.timetuple().tm_yday)
    week_of_year = property(lambda self: self.isocalendar().week)
    days_in_month = property(lambda self: calendar.monthrange(self.year, self.month)[1])
    quarter = property(lambda self: (self.month + 2) // 3)

    def _moved(self, years: int, months: int, days: float) -> Self:
        year, month = divmod(self.year * 12 + self.month - 1 + years * 12 + months, 12)
        moved = self.replace(year, month + 1, min(self.day, calendar.monthrange(year, month + 1)[1]))
        plain = std.datetime if isinstance(self, std.datetime) else std.date
        return plain.__add__(moved, std.timedelta(days))  # pyright: ignore

    def add(self, years: int = 0, months: int = 0, weeks: float = 0, days: float = 0) -> Self:
        return self._moved(years, months, weeks * 7 + days)

    def subtract(self, **amounts: Any) -> Self:
        return self.add(**{unit: -amount for unit, amount in amounts.items()})

    def set(self, **fields: Any) -> Self:
        if "tz" in fields:
            fields["tzinfo"] = _zone(fields.pop("tz"))
        return self.replace(**fields)

    def start_of(self, unit: str) -> Self:
        if unit == "week":
            return self.start_of("day").subtract(days=self.weekday())
        units = _UNITS if isinstance(self, std.datetime) else _UNITS[:3]
        return self.set(**{each: int(each in _UNITS[:3]) for each in units[units.index(unit) + 1 :]})

    def end_of(self, unit: str) -> Self:
        one: dict[str, Any] = {f"{unit}s": 1}
        least = "microseconds" if isinstance(self, std.datetime) else "days"
        return self.start_of(unit).add(**one).subtract(**{least: 1})

    def next(self, day_of_week: int | None = None) -> Self:
        ahead = 0 if day_of_week is None else (day_of_week - self.weekday()) % 7
        return self.start_of("day").add(days=ahead or 7)

    def previous(self, day_of_week: int | None = None) -> Self:
        back = 0 if day_of_week is None else (self.weekday() - day_of_week) % 7
        return self.start_of("day").subtract(days=back or 7)

    def first_of(self, unit: str, day_of_week: int | None = None) -> Self:
        back = (self.month - 1) % 3 if unit == "quarter" else 0
        first = self.start_of("month" if unit == "quarter" else unit).subtract(months=back)
        return first if day_of_week is None else first.subtract(days=1).next(day_of_week)

    def last_of(self, unit: str, day_of_week: int | None = None) -> Self:
        after = self.first_of(unit).add(months={"month": 1, "quarter": 3, "year": 12}[unit])
        return after.subtract(days=1) if day_of_week is None else after.previous(day_of_week)

    def diff(self, dt: Any = None, abs: bool = True) -> Duration:
        other: Any = dt or (now() if isinstance(self, std.datetime) else today().date())
        return self - other if abs and other < self else other - self  # pyright: ignore

    def is_leap_year(self) -> bool:
        return calendar.isleap(self.year)

    def format(self, fmt: str) -> str:
        return format_date(self, fmt)

    def to_date_string(self) -> str:
        return self.format("YYYY-MM-DD")

    def to_formatted_date_string(self) -> str:
        return self.format("MMM DD, YYYY")


class Date(_OnCalendar):
    def __sub__(self, other: Any) -> Any:
        if isinstance(other, std.date):
            return Duration(self.toordinal() - other.toordinal())
        return super().__sub__(other)


date = Date


class DateTime(std.datetime, _OnCalendar):  # pyright: ignore[reportIncompatibleVariableOverride]
    tz = timezone = property(lambda self: self.tzinfo)
    timezone_name = property(lambda self: self.tzname())
    int_timestamp = property(lambda self: int(self.timestamp()))
    float_timestamp = property(lambda self: self.timestamp())
    offset = property(lambda self: self.utcoffset() // std.timedelta(seconds=1))

    def __repr__(self) -> str:
        fields = [getattr(self, unit) for unit in _UNITS[: 7 if self.microsecond else 6]]
        zone = f", tzinfo={self.tzinfo!r}" if self.tzinfo else ""
        return f"DateTime({', '.join(map(str, fields))}{zone})"

    def __format__(self, spec: str) -> str:
        return self.format(spec) if spec and "%" not in spec else super().__format__(spec)

    def __add__(self, other: Any) -> Any:
        """Unlike Python's, it counts the time that passes, and not the clock's."""
        if not isinstance(other, std.timedelta):
            return NotImplemented
        return self.add(**_amounts(other))

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, std.timedelta):
            return self.subtract(**_amounts(other))
        if not isinstance(other, std.datetime):
            return NotImplemented
        return Duration(seconds=instance(self).timestamp() - instance(other).timestamp())

    def __rsub__(self, other: Any) -> Any:
        return instance(other) - self if isinstance(other, std.datetime) else NotImplemented

    def add(self, years: int = 0, months: int = 0, weeks: float = 0, days: float = 0, **time: float) -> Self:
        moved, rest = self._moved(years, months, weeks * 7 + days), std.timedelta(**time)
        if years or months or weeks or days or not isinstance(self.tzinfo, Timezone):
            return std.datetime.__add__(moved, rest)  # pyright: ignore[reportReturnType]
        return self.fromtimestamp(self.timestamp() + rest.total_seconds(), self.tzinfo)

    def date(self) -> Date:
        return Date(self.year, self.month, self.day)

    def naive(self) -> Self:
        return self.replace(tzinfo=None)

    def at(self, hour: int, minute: int = 0, second: int = 0, microsecond: int = 0) -> Self:
        return self.set(hour=hour, minute=minute, second=second, microsecond=microsecond)

    def in_timezone(self, tz: Zone) -> Self:
        return self.astimezone(_zone(tz)) if self.tzinfo else self.set(tz=tz)

    in_tz = in_timezone

    def is_past(self) -> bool:
        return self < now()

    def is_future(self) -> bool:
        return self > now()

    def to_time_string(self) -> str:
        return self.format("HH:mm:ss")

    def to_datetime_string(self) -> str:
        return self.format("YYYY-MM-DD HH:mm:ss")

    def to_atom_string(self) -> str:
        return self.isoformat(timespec="seconds")

    def to_rfc3339_string(self) -> str:
        return self.isoformat()

    def to_iso8601_string(self) -> str:
        return self.isoformat().replace("+00:00", "Z") if self.tzname() == "UTC" else self.isoformat()


def datetime(*fields: Any, tz: Zone = UTC, tzinfo: Zone = None, **named: Any) -> DateTime:
    return DateTime(*fields, tzinfo=_zone(tzinfo or tz), **named)


def instance(moment: std.datetime, tz: Zone = UTC) -> DateTime:
    zone = UTC if moment.tzinfo is std.UTC else moment.tzinfo or _zone(tz)
    return DateTime.combine(moment.date(), moment.time(), zone)


def now(tz: Zone = None) -> DateTime:
    return DateTime.now(_zone(tz) or UTC)


def utcnow() -> DateTime:
    return now()


def today(tz: Zone = None) -> DateTime:
    return now(tz).start_of("day")


def yesterday(tz: Zone = None) -> DateTime:
    return today(tz).subtract(days=1)


def tomorrow(tz: Zone = None) -> DateTime:
    return today(tz).add(days=1)


def days_ago(days: int, **time: int) -> DateTime:
    return today().subtract(days=days) + std.timedelta(**{f"{unit}s": count for unit, count in time.items()})


def parse(text: str, tz: Zone = UTC, timezone: Zone = None, strict: bool = True) -> DateTime:
    try:
        return instance(std.datetime.fromisoformat(text.replace("/", "-", 2)), timezone or tz)
    except ValueError:
        if strict:
            raise
        return StandIn("dateutil.parser")()


def from_format(text: str, pattern: str, tz: Zone = UTC) -> DateTime:
    return instance(std.datetime.strptime(text, strptime_pattern(pattern)), tz)


def from_timestamp(timestamp: float, tz: Zone = UTC) -> DateTime:
    return DateTime.fromtimestamp(timestamp, _zone(tz))


def duration(days: float = 0, years: int = 0, months: int = 0, **amounts: float) -> Duration:
    made = Duration(days + years * 365 + months * 30, **amounts)
    made._calendar = {"years": years, "months": months, "days": days, **amounts}
    return made


def naive(*fields: Any, **named: Any) -> DateTime:
    return DateTime(*fields, **named)
