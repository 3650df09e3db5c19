"""The body of a violation table, read row by row into tableaux."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from math import nan
from operator import itemgetter

import numpy as np

from harmonist.data.arrays import Array, offsets_of
from harmonist.data.limits import check_size, room_for
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import HAND
from harmonist.display.sheets import unguarded
from harmonist.errors import Faults
from harmonist.formats import othelp
from harmonist.formats.grid import Grid, Row, composed, cut_short
from harmonist.formats.layout import COMMENT, Layout, role_of
from harmonist.formats.numbers import MISSING, Numbers
from harmonist.progress import tick

_YES = {"x", "y", "yes", "true", "t", "w", "winner", "+", HAND, "☛", "👉", "✓", "✔", ">", "->", "→"}
_NO = {"n", "no", "false", "f", "l", "loser", *MISSING}
_VIOLATION = "Write a number (up to 10¹²), stars, or nothing for 0."
_SUMMARY = re.compile(r"(?i:(grand )?totals?|weights):?|Sum|SUM")


class TableReader:
    def __init__(self, grid: Grid, layout: Layout, faults: Faults) -> None:
        self.grid, self.faults, self.numbers = grid, faults, Numbers(grid.delimiter)
        self.notes = list(layout.notes)
        self.layout = layout
        self.roles = self.layout.roles
        self.clean = unguarded if layout.guarded else str
        texts = [k for role, k in self.roles.items() if role in ("candidate", "context", "hidden")]
        self.texts: dict[int, list[str]] = {k: [] for k in [*texts, *self.layout.labels]}
        observed = ("frequency", "winner", "judgment")
        self.observed = {role: array("d") for role in observed if role in self.roles}
        self.violations = array("d")
        self.inputs: list[str] = []
        self.starts: list[int] = []

    def read(self) -> Tableaux:
        columns = list(self.layout.constraints)
        check_size(self.grid.length - len(self.grid.head), len(columns), self.grid.source)
        if not columns:
            self.faults.add("There is no constraint column.", "Add one for each constraint.")
            self.faults.check()
        pick = itemgetter(*columns, columns[0])  # the spare keeps the result a tuple
        forms, room = self.texts[self.roles["candidate"]], room_for(len(columns))
        rows = self.grid.rows_from(self.layout.start)
        for number, cells in self._candidates(rows):
            self.numbers.place = (number, cells)
            for k, column in self.texts.items():
                column.append(self.clean(cells[k].strip()))
            for role, values in self.observed.items():
                values.append(self._observation(role, cells, number))
            try:
                self.violations.fromlist(list(map(self.numbers.__getitem__, pick(cells)[:-1])))
            except ValueError:
                self._bad_violations(cells, number)
            if len(forms) > room:
                check_size(len(forms), len(columns), self.grid.source)
            if not len(forms) % 8192:
                tick("Reading candidates", len(forms))
        presets = othelp.read_footer(rows, self.layout, self.numbers, self.faults, self.notes)
        self.numbers.settle(self.faults)
        if not forms and not self.faults.found:
            self.faults.add("There are no candidates under the header.", "Add a row for each.")
        self.faults.check()
        return replace(self._tableaux(), presets=presets)

    def _candidates(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The candidates' rows, padded, while noting where each tableau starts."""
        source, form = self.roles["input"], self.roles["candidate"]
        known = {*self.roles.values(), *self.layout.constraints, *self.layout.labels}
        width = max(known) + 1
        gaps = [k for k in range(width) if k not in known]
        heading: tuple[int, str] | None = None  # an input that has a row of its own
        count, labelled, number = 0, True, 0
        short: list[int] = []
        for number, cells in rows:
            if len(cells) < width and len(short) < 2 and len(cells) > form:
                short.append(number)
            cells += [""] * (width - len(cells))
            label, output = self.clean(cells[source].strip()), cells[form].strip()
            if not output and label.casefold() == othelp.FOOTER:
                break
            if not self.layout.named and COMMENT in "".join(cells):
                self._skip(number, "an OT-Help comment", bool(output))
                continue
            if not output:
                if heading:
                    self._skip(heading[0], f"“{heading[1]}” has no candidates")
                heading = self._without_candidate(number, cells, label)
                continue
            if label and role_of(label) == "input" and role_of(output) == "candidate":
                self._repeated_header(number, cells)
                continue
            if _SUMMARY.fullmatch(output) and len(self.notes) < 20:
                note = (
                    f"Row {number}, “{output}”, was read as a candidate. Delete it if it is none."
                )
                self.notes.append(note)
            if gaps or len(cells) > width:
                self._strays(number, cells, [*gaps, *range(width, len(cells))])
            if heading and label and label != heading[1]:
                self._skip(heading[0], f"“{heading[1]}” has no candidates")
            continues = labelled and self.inputs and composed(self.inputs[-1]) == composed(label)
            if heading or (label and not continues):
                self.inputs.append(label or (heading[1] if heading else ""))
                self.starts.append(count)
            elif not self.inputs and not count:
                self.faults.add("The first candidate has no input.", "Name it.", number, source + 1)
            heading, labelled, count = None, bool(label), count + 1
            yield number, cells
        if short == [number] and count > 2:
            self.notes.append(cut_short(number))
        if heading:
            self._skip(heading[0], f"“{heading[1]}” has no candidates")

    def _skip(self, row: int, reason: str, tell: bool = True) -> None:
        if tell and len(self.notes) < 20:
            self.notes.append(f"Row {row} was left out: {reason}.")

    def _without_candidate(self, row: int, cells: list[str], label: str) -> tuple[int, str] | None:
        if sum(bool(cell.strip()) for cell in cells) > bool(label):
            remedy = "Name the candidate (∅ for a null one), or delete the row."
            self.faults.add("This row has no candidate.", remedy, row, self.roles["candidate"] + 1)
            return None
        return row, label

    def _repeated_header(self, row: int, cells: list[str]) -> None:
        for k, constraint in self.layout.constraints.items():
            if cells[k].strip() not in (constraint.name, constraint.abbreviation or None):
                problem = f"This header has “{cells[k]}” where the first has “{constraint.name}”."
                self.faults.add(problem, "Use the same columns throughout.", row, k + 1)

    def _strays(self, row: int, cells: list[str], unheaded: list[int]) -> None:
        for k in [k for k in unheaded if cells[k].strip()][:1]:
            remedy = (
                "Name the column, or delete the cell. A cell with a separator in it needs quotes."
            )
            self.faults.add(f"“{cells[k].strip()[:40]}” is under no header.", remedy, row, k + 1)

    def _observation(self, role: str, cells: list[str], row: int) -> float:
        cell = cells[self.roles[role]]
        word = cell.strip().casefold()
        if role == "winner" and (word in _YES or word in _NO):
            return word in _YES
        if word in MISSING:
            return nan if role == "judgment" else 0.0
        if self.numbers.accepts(cell) and (role == "winner" or "*" not in cell):
            value = self.numbers[cell]
            if role == "judgment" or (value >= 0 if role == "frequency" else value in (0, 1)):
                return value
        remedy = {
            "winner": "Write 1 for a winner, and 0 or nothing for a loser.",
            "frequency": "Write a number that is not negative.",
            "judgment": "Write a number, or nothing if it is missing.",
        }[role]
        self.faults.add(f"“{cell.strip()[:40]}” is no {role}.", remedy, row, self.roles[role] + 1)
        return 0.0

    def _bad_violations(self, cells: list[str], row: int) -> None:
        for k, constraint in self.layout.constraints.items():
            if not self.numbers.accepts(cells[k]):
                problem = (
                    f"“{cells[k].strip()[:40]}” is no count of violations of {constraint.name}."
                )
                prose = self.layout.named and len(cells[k].split()) > 1
                remedy = _VIOLATION + " Head a column of remarks “note”." * prose
                self.faults.add(problem, remedy, row, k + 1)

    def _tableaux(self) -> Tableaux:
        texts = {role: self.texts[k] for role, k in self.roles.items() if k in self.texts}
        observed = {role: np.frombuffer(values) for role, values in self.observed.items()}
        outputs = texts["candidate"]
        if not observed and any(hands := [output.startswith(HAND) for output in outputs]):
            observed["winner"] = np.array(hands)
            outputs = [output.removeprefix(HAND).strip() for output in outputs]
        given = {role: v for role, v in observed.items() if role == "judgment" or v.any()}
        data = Tableaux(
            tuple(self.layout.constraints.values()),
            tuple(self.inputs),
            tuple(outputs),
            np.array([*self.starts, len(outputs)]),
            np.frombuffer(self.violations).reshape(len(outputs), -1),
            frequencies=given.get("frequency"),
            winners=given["winner"] > 0 if "winner" in given else None,
            judgments=given.get("judgment"),
            hidden=tuple(texts["hidden"]) if "hidden" in texts else None,
            labels={name: tuple(self.texts[k]) for k, name in self.layout.labels.items() if name},
            source=self.grid.source,
            warnings=tuple(self.notes),
        )
        return _by_context(data, texts["context"]) if "context" in texts else data


def _by_context(data: Tableaux, contexts: list[str]) -> Tableaux:
    """An input has one tableau for each context. A blank context continues the one above."""
    groups: dict[tuple[int, str], list[int]] = {}
    key = (-1, "")
    spelled: dict[str, str] = {}
    for candidate, (tableau, context) in enumerate(zip(data.owner.tolist(), contexts, strict=True)):
        context = spelled.setdefault(composed(context), context)
        key = key if not context and key[0] == tableau else (tableau, context)
        groups.setdefault(key, []).append(candidate)
    order: Array = np.concatenate(list(groups.values()))
    return replace(
        data.take(order),
        inputs=tuple(data.inputs[tableau] for tableau, _ in groups),
        contexts=tuple(context for _, context in groups),
        offsets=offsets_of([len(members) for members in groups.values()]),
    )
