"""Side files about constraints: OTSoft's a priori matrix, and the MaxEnt programs' priors."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from harmonist.data.constraints import Constraint, Names
from harmonist.errors import Faults, choice, error, listed
from harmonist.formats.grid import grids
from harmonist.formats.layout import cell_at
from harmonist.formats.numbers import MISSING, Numbers

PRIOR_FORMATS = ("maxent.ot", "grammar-tool")


def _index(names: Names, text: str, faults: Faults, row: int, column: int) -> int:
    if (k := names.find(text)) is None:
        remedy = f"The constraints are {listed(names.names, 20)}."
        faults.add(f"There is no constraint “{text.strip()}”.", remedy, row, column + 1)
    return k or 0


def read_apriori(source: object, constraints: Sequence[Constraint]) -> list[tuple[int, int]]:
    """A mark means that the row's constraint dominates the column's."""
    grid, names = next(grids(source)), Names(constraints)
    faults = Faults(grid.source)
    top, header = grid.head[at := grid.header_index()]
    rows = list(grid.rows_from(at + 1))
    side = min((k for _, cells in rows for k, cell in enumerate(cells) if cell.strip()), default=0)
    if names.find(corner := cell_at(header, side)) is not None:
        remedy = "Leave the corner blank, so that each name is over its own column."
        raise error(f"“{corner}” is over the rows' names.", remedy, grid.source, top)
    numbers = Numbers()
    columns = {k: _index(names, c, faults, top, k) for k, c in enumerate(header) if c and k > side}
    pairs = []
    for number, cells in rows:
        higher = _index(names, cells[side], faults, number, side)
        for k, cell in enumerate(cells):
            mark = numbers[cell] if numbers.accepts(cell) else cell.strip().casefold()
            if k > side and mark not in (0, "no", "false", *MISSING):
                if k in columns and mark in (1, "x", "yes", "true"):
                    pairs.append((higher, columns[k]))
                else:
                    remedy = "Write 1 under the constraint that this row's constraint dominates."
                    faults.add(f"“{cell.strip()}” is no a priori ranking.", remedy, number, k + 1)
    faults.check()
    return pairs


def read_priors(
    source: object, constraints: Sequence[Constraint], kind: str | None = None
) -> dict[int, tuple[float, float]]:
    """Constraint to (mean, standard deviation), matched by name.

    The MaxEnt Grammar Tool's penalty has no factor of one half, so its third column is 2σ².
    """
    grid, names = next(grids(source)), Names(constraints)
    faults, numbers = Faults(grid.source), Numbers(grid.delimiter)
    at = grid.header_index()
    header = [cell.casefold() for cell in grid.head[at][1]]
    if headed := {"constraint", "mu", "sigma"} <= set(header):
        columns = [header.index(word) for word in ("constraint", "mu", "sigma")]
    else:
        columns = [k for k, cell in enumerate(header) if cell][:3]
    if len(columns) < 3 or not (headed or all(numbers.accepts(header[k]) for k in columns[1:])):
        raise error("This is no table of priors.", "Head it Constraint, Mu, Sigma.", grid.source)
    if not headed and kind is None:
        raise error(
            "Without a header, the third column may be maxent.ot's "
            "σ or the MaxEnt Grammar Tool's σ².",
            "Say which with --prior-format maxent.ot or --prior-format grammar-tool.",
            grid.source,
        )
    squared = choice("prior format", kind or "maxent.ot", PRIOR_FORMATS) == "grammar-tool"
    priors: dict[int, tuple[float, float]] = {}
    for number, cells in grid.rows_from(at + headed):
        numbers.place = (number, cells)
        name, mu, spread = (cell_at(cells, k) for k in columns)
        k = _index(names, name, faults, number, columns[0])
        if not (numbers.accepts(mu) and numbers.accepts(spread) and numbers[spread] > 0):
            faults.add("A prior needs a mean and a positive spread.", "Correct the row.", number)
        elif names.find(name) in priors:
            faults.add(f"{name} has two priors.", "Delete one.", number)
        elif names.find(name) is not None:
            priors[k] = (numbers[mu], sqrt(numbers[spread] / 2) if squared else numbers[spread])
    numbers.settle(faults)
    faults.check()
    return priors
