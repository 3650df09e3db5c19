"""Finding the header of a violation table, and what each column holds.

Named columns cover our own layout, maxent.ot, HGR and OTWorkplace. Unnamed first columns cover
OTSoft, OT-Help, the MaxEnt Grammar Tool and SPOT.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from harmonist.data.constraints import Constraint
from harmonist.display.sheets import unguarded
from harmonist.errors import Faults, listed
from harmonist.formats.grid import Grid, Row
from harmonist.formats.numbers import NUMBER, Numbers

_WORDS = {
    "input": "input inputs ur",
    "candidate": "candidate candidates output outputs sr",
    "frequency": "frequency frequencies freq count counts probability prob",
    "winner": "winner winners opt optimal optimum",
    "judgment": "judgment judgments judgement judgements",
    "context": "context",
    "hidden": "hidden",
    "label": "condition item gloss note notes comment comments cand#",
}
ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
COMMENT = "/**"


class Layout(NamedTuple):
    """Column numbers from 0. `start` is the index in the grid's head of the first data row."""

    roles: dict[str, int]
    constraints: dict[int, Constraint]
    labels: dict[int, str]
    start: int
    named: bool
    floor: str = ""
    notes: tuple[str, ...] = ()
    guarded: bool = False  # our own text layout, with an apostrophe before would-be formulas


def role_of(header: str) -> str | None:
    return ROLES.get(header.casefold())


def cell_at(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def find_layout(grid: Grid, keys: Collection[str], faults: Faults) -> Layout | None:
    """`keys` are headers that label candidates and are not constraints."""
    for at, (_, cells) in enumerate(grid.head[:30]):
        roles = [role_of(cell) for cell in cells]
        if "candidate" in roles and "input" in roles:
            return _named(grid, at, keys, faults)
    rows = [(at, row) for at, row in enumerate(grid.head) if COMMENT not in "".join(row[1])]
    for k in range(min(len(rows), 30)):
        if layout := _positional(rows[k:], faults):
            return layout
    return None


def _named(grid: Grid, at: int, keys: Collection[str], faults: Faults) -> Layout:
    number, header = grid.head[at]
    guarded = bool(grid.delimiter) and "candidate" in header
    header = [unguarded(cell) for cell in header] if guarded else header
    roles: dict[str, int] = {}
    names, labels = {}, {}
    for k, cell in enumerate(header):
        role = role_of(cell)
        if role in roles:
            faults.add(f"“{cell}” is a second {role} column.", "Keep only one.", number, k + 1)
        elif role == "label" or (not role and _is_key(cell, header, keys)):
            labels[k] = cell
        elif role:
            roles[role] = k
        elif cell:
            numbered = "cand#" in (label.casefold() for label in labels.values())
            names[k] = re.sub(r"^\d+:", "", cell) if numbered else cell
    following = grid.head[at + 1][1] if at + 1 < len(grid.head) else []
    short = following if _abbreviates(following, roles["candidate"]) else []
    constraints = _constraints(names, short, number, faults)
    if not header[0] and min(roles.values()) > 0 and cell_at(following, 0):
        labels[0] = ""  # the row numbers that R and pandas write
    if "frequency" not in roles and not cell_at(header, after := roles["candidate"] + 1):
        roles["frequency"] = after
    return _with_text_columns(
        grid, Layout(roles, constraints, labels, at + 1 + bool(short), True, guarded=guarded)
    )


def _is_key(name: str, header: list[str], keys: Collection[str]) -> bool:
    """Case matters only where a factor and a constraint differ in nothing else."""
    return any(
        key == name or (key.casefold() == name.casefold() and key not in header) for key in keys
    )


def _with_text_columns(grid: Grid, layout: Layout) -> Layout:
    """Under named headers, a column of nothing but words labels the candidates."""
    form, accepts = layout.roles["candidate"], Numbers().accepts
    body = [cells for _, cells in grid.head[layout.start :] if cell_at(cells, form)]
    texts = {
        k: constraint.name
        for k, constraint in layout.constraints.items()
        if len(body) > 1 and not any(accepts(cell_at(cells, k)) for cells in body)
    }
    return layout._replace(
        constraints={k: c for k, c in layout.constraints.items() if k not in texts},
        labels=layout.labels | texts,
        notes=(f"Read as labels, not constraints: {listed(texts.values())}.",) * bool(texts),
    )


def _positional(rows: list[tuple[int, Row]], faults: Faults) -> Layout | None:
    (at, (number, header)), *body = rows
    used = sorted({k for _, (_, cells) in body for k, cell in enumerate(cells) if cell})
    if len(used) < 2:
        return None
    form = used[1]
    names = {k: cell for k, cell in enumerate(header) if cell and k > form + 1}
    corner, third = cell_at(header, form), cell_at(header, form + 1)
    plain = not third and (not corner or NUMBER.fullmatch(corner))
    if not names or not (plain or role_of(third) == "frequency"):
        return None
    frequency = next((k for k in used if form < k < min(names)), form + 1)
    short = body[0][1][1] if _abbreviates(body[0][1][1], form) or body[0][1][1] == header else []
    roles = {"input": used[0], "candidate": form, "frequency": frequency}
    start = (body[0][0] if short else at) + 1
    floor = corner if plain else ""
    return Layout(roles, _constraints(names, short, number, faults), {}, start, False, floor)


def _abbreviates(cells: list[str], candidate: int) -> bool:
    form = cell_at(cells, candidate)
    words = [cell for cell in cells[candidate + 1 :] if cell and not NUMBER.fullmatch(cell)]
    return bool(words) and (
        not form or (role_of(form) == "candidate" and role_of(cells[0]) == "input")
    )


def _constraints(
    names: dict[int, str], short: list[str], row: int, faults: Faults
) -> dict[int, Constraint]:
    seen = set()
    for k, name in names.items():
        if name in seen:
            faults.add(f"Two constraints are named “{name}”.", "Rename one.", row, k + 1)
        seen.add(name)
    return {
        k: Constraint(name, s if (s := cell_at(short, k)) != name else "")
        for k, name in names.items()
    }
