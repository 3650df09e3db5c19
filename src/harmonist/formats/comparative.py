"""Comparative tableaux: constraint names over rows of W, L and e, perhaps after some labels."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from harmonist.data.constraints import Constraint
from harmonist.data.limits import check_size
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import Cell
from harmonist.display.sheets import unguarded
from harmonist.errors import Faults, listed
from harmonist.formats.grid import Grid
from harmonist.formats.layout import cell_at, role_of
from harmonist.formats.numbers import MISSING, Numbers

_SIGNS = {"w": 1, "l": -1, "e": 0, "": 0}
_MISTYPED = re.compile(r"[WL]+\W*")
LETTERS = {1: "W", -1: "L", 0: "e"}


def first_mark_column(grid: Grid) -> int | None:
    """Where the Ws and Ls start, if this is a comparative tableau."""
    at = grid.header_index()
    header, body = grid.head[at][1], [cells for _, cells in grid.head[at + 1 :]]
    for k, name in enumerate(header):
        column = [cell_at(cells, k).casefold() for cells in body]
        is_label = not name or role_of(name) or name.casefold() == "loser"
        signs = sum(cell in _SIGNS or cell in MISSING for cell in column)
        if not is_label and 2 * signs >= len(column):
            named = [j for j in range(k, len(header)) if header[j] and not role_of(header[j])]
            cells = [cell for row in body for j in named if (cell := cell_at(row, j).casefold())]
            cells = [cell for cell in cells if cell not in MISSING]
            marks = sum(cell in _SIGNS for cell in cells)
            return (
                k
                if marks > sum(map(Numbers().accepts, cells)) and 2 * marks >= len(cells)
                else None
            )
    return None


def read(grid: Grid, first: int) -> Tableaux:
    at = grid.header_index()
    clean = unguarded if grid.delimiter else str
    top, header = grid.head[at]
    notes = [k for k, name in enumerate(header) if k > first and role_of(name) == "label"]
    lacking = {"input", "winner", "loser"} - {name.casefold() for name in header[:first]}
    sides = [k for k, name in enumerate(header) if k < first or name.casefold() in lacking]
    names = {
        k: clean(name)
        for k, name in enumerate(header)
        if k >= first and name and k not in notes + sides
    }
    check_size(0, len(names), grid.source)
    faults = Faults(grid.source)
    for k, name in names.items():
        if name in header[first:k]:
            faults.add(f"Two constraints are named “{name}”.", "Rename one.", top, k + 1)
    signs: list[list[int]] = []
    labels: list[tuple[str, str, str]] = []
    doubtful = [
        header[k]
        for k in range(first)
        if header[k] and not role_of(header[k]) and header[k].casefold() != "loser"
        if any(_MISTYPED.fullmatch(cell_at(cells, k)) for _, cells in grid.head[at + 1 :])
    ]
    warnings = [f"Read as labels, not constraints: {listed(doubtful)}."] * bool(doubtful)
    for number, cells in grid.rows_from(at + 1):
        cells = [cell.strip() for cell in cells]
        if first > 1 and not any(cells[1:]) and "~" not in cells[0]:
            warnings.append(f"Row {number} was left out: it compares no candidates.")
            continue
        for k, cell in enumerate(cells):
            if k in names and cell.casefold() not in _SIGNS:
                faults.add(f"“{cell[:40]}” is not W, L or e.", "Write one of them.", number, k + 1)
            elif cell and k >= first and not cell_at(header, k):
                faults.add(f"“{cell[:40]}” is under no header.", "Name the column.", number, k + 1)
        signs.append([_SIGNS.get(cell_at(cells, k).casefold(), 0) for k in names])
        given = [clean(cell_at(cells, k)) for k in sides]
        above = labels[-1][0] if labels else ""
        labels.append(_labels([header[k] for k in sides], given, len(signs), above))
        check_size(2 * len(signs), len(names), grid.source)
    faults.check()
    data = from_signs(list(names.values()), signs, labels, grid.source)
    return replace(data, warnings=tuple(warnings[:20]))


def _labels(header: list[str], cells: list[str], row: int, above: str) -> tuple[str, str, str]:
    named = {name.casefold(): cell for name, cell in zip(header, cells, strict=True)}
    if {"winner", "loser"} <= named.keys():
        label = named.get("input", f"row {row}") or above or f"row {row}"
        return label, named["winner"] or "winner", named["loser"] or "loser"
    given = [cell for cell in cells if cell]
    if given and given[-1].count("~") == 1:
        winner, loser = (part.strip() for part in given.pop().split("~"))
    elif len(given) == 3:
        given, winner, loser = given[:1], given[1], given[2]
    else:
        winner = loser = ""
    return " ".join(given) or f"row {row}", winner or "winner", loser or "loser"


def from_signs(
    names: Sequence[str],
    signs: Sequence[Sequence[int]],
    labels: Iterable[tuple[str, str, str]] | None = None,
    source: str = "the table",
) -> Tableaux:
    """Each row becomes a tableau of two candidates that differ by one violation at each W or L."""
    rows = np.array(signs, dtype=np.int8).reshape(len(signs), len(names))
    triples = list(labels or ((f"row {k + 1}", "winner", "loser") for k in range(len(rows))))
    return Tableaux(
        tuple(map(Constraint, names)),
        tuple(label for label, _, _ in triples),
        tuple(form for _, *forms in triples for form in forms),
        np.arange(0, 2 * len(rows) + 1, 2),
        np.stack([rows < 0, rows > 0], axis=1).reshape(-1, len(names)).astype(float),
        winners=np.tile([True, False], len(rows)),
        comparative=True,
        source=source,
    )


def rows_of(data: Tableaux) -> list[Sequence[Cell]]:
    signs = (data.violations[1::2] - data.violations[::2]).astype(int).tolist()
    header: list[Sequence[Cell]] = [["input", "winner", "loser", *data.names]]
    return header + [
        [data.inputs[t], *data.outputs[data.span(t)], *(LETTERS[sign] for sign in row)]
        for t, row in enumerate(signs)
    ]
