"""Finding the header of a violation table, and what each column holds.

Named columns cover our own layout, maxent.ot, HGR and OTWorkplace. Unnamed first columns cover
OTSoft, OT-Help, the MaxEnt Grammar Tool and SPOT.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

from harmonist.data.constraints import Constraint
from harmonist.display.sheets import unguarded
from harmonist.errors import Faults, listed
from harmonist.formats.grid import Grid, Row
from harmonist.formats.numbers import MISSING, NUMBER, Numbers

_WORDS = {
    "input": "input inputs ur",
    "candidate": "candidate candidates output outputs sr",
    "frequency": "frequency frequencies freq count counts probability prob",
    "winner": "winner winners opt optimal optimum",
    "judgment": "judgment judgments judgement judgements",
    "context": "context",
    "hidden": "hidden",
    "label": "condition item gloss note notes comment comments remark remarks cand#",
}
ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
COMMENT = "/**"
_OBSERVED = ("winner", "frequency", "judgment")
_RESULTS = re.compile(r"total|sum|harmony|(mean[ _.]?)?(rating|score|acceptability)s?|mean|tokens")
_ROW_NUMBERS = re.compile(r"|X|Unnamed: 0|\.\.\.1")  # as R and pandas write them and read them back
_MARKS = re.compile(r"[x×✓✔✗!]+|[*∗]+\W*\w?", re.IGNORECASE)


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
    start = at + 1 + bool(short)
    if min(roles.values()) > 0 and 0 not in labels and _names_rows(header[0], grid.head[start:]):
        labels[0] = ""
        constraints.pop(0, None)
    if "frequency" not in roles and not cell_at(header, after := roles["candidate"] + 1):
        roles["frequency"] = after
    layout = _with_text_columns(
        grid, Layout(roles, constraints, labels, start, True, guarded=guarded)
    )
    return layout._replace(notes=(*layout.notes, *_doubtful_names(layout)))


def _names_rows(header: str, body: list[Row]) -> bool:
    """Whether the first column has row names, and not inputs under a header that has slipped."""
    cells = [row[0] for _, row in body]
    distinct = all(cells) and len(set(cells)) == len(cells)
    numbers = all(map(str.isdigit, filter(None, cells))) and any(cells)
    return bool(_ROW_NUMBERS.fullmatch(header)) and (
        distinct and numbers if header else distinct or numbers
    )


def _doubtful_names(layout: Layout) -> list[str]:
    """Any unknown header is a constraint, so a misspelt `winner` would pass for one."""
    notes = []
    for name in (constraint.name for constraint in layout.constraints.values()):
        close = get_close_matches(name.casefold(), _OBSERVED, 1, 0.8)
        if close and close[0] not in layout.roles:
            remedy = f"If you meant “{close[0]}”, correct the header."
        elif _RESULTS.fullmatch(name.casefold()):
            remedy = "If it is none, head it “judgment”, “frequency” or “note”."
        else:
            continue
        notes.append(f"“{name}” was read as a constraint. {remedy}")
    return notes


def _is_key(name: str, header: list[str], keys: Collection[str]) -> bool:
    """Case matters only where a factor and a constraint differ in nothing else."""
    return any(
        key == name or (key.casefold() == name.casefold() and key not in header) for key in keys
    )


def _with_text_columns(grid: Grid, layout: Layout) -> Layout:
    """Under named headers, a column of nothing but words labels the candidates."""
    form = layout.roles["candidate"]
    body = [cells for _, cells in grid.head[layout.start :] if cell_at(cells, form)]
    texts = {
        k: constraint.name
        for k, constraint in layout.constraints.items()
        if len(body) > 1 and _are_words([cell_at(cells, k) for cells in body])
    }
    return layout._replace(
        constraints={k: c for k, c in layout.constraints.items() if k not in texts},
        labels=layout.labels | texts,
        notes=(f"Read as labels, not constraints: {listed(texts.values())}.",) * bool(texts),
    )


def _are_words(cells: list[str]) -> bool:
    """Crosses, dashes and NA alone are violations that were mistyped, and are refused as such."""
    marks = (cell.casefold() in MISSING or _MARKS.fullmatch(cell) for cell in cells)
    return not any(map(Numbers().accepts, cells)) and not all(marks)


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
