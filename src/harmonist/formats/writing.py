"""Tableaux in our own layout and in the peers' tables. What a format cannot hold is reported."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from typing import NamedTuple

import numpy as np

from harmonist.data.tableaux import Tableaux
from harmonist.display import sheets
from harmonist.display.report import HAND, Cell
from harmonist.errors import error, listed
from harmonist.formats import comparative, othelp
from harmonist.formats.layout import COMMENT, role_of
from harmonist.formats.numbers import written

_OWN = {"winner marks", "judgments", "contexts", "hidden parses", "label columns"}


class Written(NamedTuple):
    content: str | bytes
    notes: list[str]
    companion: str | None = None  # Praat's distribution, which goes in a file of its own


def losses(data: Tableaux, holds: set[str]) -> list[str]:
    presets = data.presets
    has = {
        "abbreviations": any(c.abbreviation for c in data.constraints),
        "winner marks": data.winners is not None and data.frequencies is not None,
        "judgments": data.judgments is not None,
        "contexts": data.contexts,
        "hidden parses": data.hidden,
        "label columns": data.labels,
        "W and L marks (written as single violations)": data.comparative,
        "the decision strategy": presets.strategy,
        "the leak": presets.leak,
        "ranking values": presets.values,
        "plasticities": any(p != 1 for p in presets.plasticities or ()),
        "fixed rankings": presets.fixed,
        "minimal weights": presets.floors,
    }
    lost = [feature for feature, present in has.items() if present and feature not in holds]
    return [f"This format cannot hold {listed(lost, 20, 'or')}."] if lost else []


def require_integers(data: Tableaux, program: str, largest: float = np.inf) -> None:
    bad = (data.violations != np.round(data.violations)) | (np.abs(data.violations) > largest)
    if bad.any():
        row, k = np.argwhere(bad)[0]
        raise error(
            f"{program} cannot hold {data.violations[row, k]:g} violations of {data.names[k]} "
            f"({data.outputs[row]} for {data.inputs[data.owner[row]]}).",
            "Rescale the constraint, or choose a format such as ot-help or csv.",
        )


def distinct_inputs(data: Tableaux, *, everywhere: bool) -> tuple[Tableaux, list[str]]:
    """Number the inputs whose tableaux a reader would otherwise merge."""
    titles = [data.title(t) for t in range(len(data.inputs))]
    taken, seen, labels = set(titles), Counter[str](), []
    for t, title in enumerate(titles):
        label = title
        seen[title] += 1
        if seen[title] > 1 and (everywhere or (titles[t - 1] == title and data.sizes[t - 1] == 1)):
            while (label := f"{title} ({seen[title]})") in taken:
                seen[title] += 1
        labels.append(label)
    changed = [label for label, title in zip(labels, titles, strict=True) if label != title]
    notes = [f"Repeated inputs were numbered to keep them apart: {listed(changed, 3)}."]
    return replace(data, inputs=tuple(labels), contexts=None), notes * bool(changed)


def _body(
    data: Tableaux, middle: list[Sequence[Cell]], *, every_input: bool = False
) -> list[Sequence[Cell]]:
    starts = set(data.offsets.tolist())
    candidates = zip(data.owner.tolist(), data.outputs, data.violations.tolist(), strict=True)
    return [
        [
            data.inputs[t] if every_input or c in starts else None,
            output,
            *(column[c] for column in middle),
            *map(written, violations),
        ]
        for c, (t, output, violations) in enumerate(candidates)
    ]


def _refuse_names(names: list[str], meaning: str) -> None:
    if names:
        raise error(
            f"{listed(names)} would be read back as {meaning}.", "Rename before converting."
        )


def own_rows(
    data: Tableaux, *, every_input: bool = False
) -> tuple[list[Sequence[Cell]], list[str]]:
    _refuse_names([name for name in data.names if role_of(name)], "a column of another kind")
    if data.comparative:
        return comparative.rows_of(data), []
    notes = losses(data, _OWN | {"abbreviations"})
    if data.contexts is None:
        data, renamed = distinct_inputs(data, everywhere=False)
        notes += renamed
    middle: dict[str, Sequence[Cell]] = {}
    if data.contexts is not None:
        middle["context"] = [data.contexts[t] for t in data.owner]
    if data.hidden is not None:
        middle["hidden"] = data.hidden
    middle |= data.labels
    if data.frequencies is not None:
        middle["frequency"] = [written(f) for f in data.frequencies.tolist()]
    if data.winners is not None or any(output.startswith(HAND) for output in data.outputs):
        marks = np.zeros(len(data.outputs)) if data.winners is None else data.winners
        middle["winner"] = [1 if mark else None for mark in marks]
    if data.judgments is not None:
        middle["judgment"] = [None if isnan(j) else written(j) for j in data.judgments.tolist()]
    head: list[Sequence[Cell]] = [["input", "candidate", *middle, *data.names]]
    if not every_input and any(c.abbreviation for c in data.constraints):
        head.append(
            [None] * (2 + len(middle)) + [c.abbreviation or c.name for c in data.constraints]
        )
    return head + _body(data, list(middle.values()), every_input=every_input), notes


def own(data: Tableaux, kind: str) -> Written:
    rows, notes = own_rows(data)
    if kind == "xlsx":
        return Written(sheets.workbook({"Tableaux": rows}), notes)
    return Written(sheets.delimited(rows, "," if kind == "csv" else "\t"), notes)


def peer(data: Tableaux, kind: str) -> Written:
    """`kind` is otsoft, ot-help or maxent.ot."""
    holds = {
        "otsoft": {"abbreviations"},
        "ot-help": {"abbreviations", "minimal weights", "ranking values"},
    }
    notes = losses(data, holds.get(kind, set()))
    data, renamed = distinct_inputs(data, everywhere=kind == "maxent.ot")
    texts = [*data.names, *data.inputs, *data.outputs]
    if formulas := [text for text in texts if text[:1] in "=+-@"]:
        notes.append(
            f"A spreadsheet would take {listed(formulas, 3)} for formulas; use xlsx there."
        )
    counts: list[Sequence[Cell]] = [[written(count) for count in data.counts.tolist()]]
    if kind == "maxent.ot":
        _refuse_names([name for name in data.names if role_of(name)], "a column of another kind")
        rows = [
            ["Input", "Output", "Frequency", *data.names],
            *_body(data, counts, every_input=True),
        ]
        return Written(sheets.delimited(rows, guard=False), notes + renamed)
    _refuse_names([text for text in texts if COMMENT in text], "a comment")
    corner: list[Cell] = [None] * 3
    short = [c.abbreviation or c.name for c in data.constraints]
    rows = [[*corner, *data.names], [*corner, *short], *_body(data, counts)]
    if kind == "otsoft":
        require_integers(data, "OTSoft")
    else:
        rows += othelp.footer(data)
        if data.variable:
            notes.append("OT-Help itself allows only one attested output for each input.")
    if quoted := [text for text in texts if _tabbed(text) != text]:
        notes.append(f"Other programs will show {listed(quoted, 3)} inside quotation marks.")
    return Written("".join("\t".join(map(_tabbed, row)) + "\r\n" for row in rows), notes + renamed)


def _tabbed(cell: Cell) -> str:
    """These programs know no quoting, so it is used only where we could not read the cell back."""
    text = "" if cell is None else str(cell)
    unsafe = text.startswith('"') or any(sign in text for sign in "\t\r\n")
    return '"' + text.replace('"', '""') + '"' if unsafe else text
