"""Faults in what the user gave us, each with its place and its remedy."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

MOST_FAULTS = 100


class Fault(NamedTuple):
    """One thing that is wrong. Rows and columns count from 1, as in a spreadsheet."""

    problem: str
    remedy: str = ""
    file: str | None = None
    row: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = [self.file, self.row and f"row {self.row}", self.column and f"column {self.column}"]
        where = ", ".join(part for part in place if part)
        return f"{where + ': ' if where else ''}{self.problem} {self.remedy}".strip()


class HarmonistError(ValueError):
    """Bad input or usage. `faults` lists everything found, not only the first."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def error(
    problem: str, remedy: str = "", file: str | None = None, row: int | None = None
) -> HarmonistError:
    """An error with a single fault."""
    return HarmonistError(Fault(problem, remedy, file, row))


class Faults:
    """Collects the faults of one file, so that the user can mend them all in one go."""

    def __init__(self, file: str | None = None) -> None:
        self.file = file
        self.found: list[Fault] = []

    def add(
        self, problem: str, remedy: str = "", row: int | None = None, column: int | None = None
    ) -> None:
        self.found.append(Fault(problem, remedy, self.file, row, column))
        if len(self.found) >= MOST_FAULTS:
            self.check(Fault(f"Stopped after {MOST_FAULTS} faults.", file=self.file))

    def check(self, *closing: Fault) -> None:
        if self.found:
            in_order = sorted(self.found, key=lambda fault: (fault.row or 0, fault.column or 0))
            raise HarmonistError(*in_order, *closing)


def choice(option: str, value: object, allowed: Collection[str]) -> str:
    """The allowed spelling of an option's value."""
    for name in allowed:
        if str(value).casefold() == name.casefold():
            return name
    raise error(f"There is no {option} “{value}”.", f"Choose from {', '.join(allowed)}.")


def within(option: str, value: Any, low: float, high: float = 1e15) -> None:
    """Refuse an option that is given and is out of range, or is not a number at all."""
    if value is not None and not low <= value <= high:
        raise error(f"{flag(option)} is out of range.", f"Give a number from {low:g} to {high:g}.")


def whole(option: str, value: int, low: int, high: int = 2**63) -> int:
    """An option that must be a whole number in a range."""
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise error(f"{flag(option)} is {value}.", f"Give a whole number from {low:,} to {high:,}.")
    return int(value)


def unused(reason: str, **options: object) -> None:
    """Refuse options that would otherwise be ignored in silence."""
    given = [flag(name) for name, v in options.items() if v is not None and v is not False]
    if given:
        raise error(f"{listed(given)} cannot be used {reason}.")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def listed(items: Iterable[object], most: int = 8, joiner: str = "and") -> str:
    """Items as running text: "a, b and c", cut short if there are many."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f" {joiner} ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
