"""Options that several verbs share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from harmonist.comparative.conflicts import minimal_conflict
from harmonist.comparative.pairs import domination_rows
from harmonist.data.constraints import Names, faithfulness
from harmonist.data.notation import parse_dominations, parse_names
from harmonist.data.tableaux import Tableaux
from harmonist.errors import error, listed
from harmonist.formats.source import Upload

Apriori: TypeAlias = object
NameList: TypeAlias = str | Iterable[str] | None


def apriori_rankings(given: Apriori, data: Tableaux) -> list[tuple[int, int]]:
    """From "A >> B; C >> D", pairs of names, OTSoft's matrix, or "file" for the data's own."""
    pairs: Sequence[tuple[int, int]]
    if given is None or given == "none":
        return []
    if given == "file":
        pairs = data.presets.fixed
    elif isinstance(given, str) and re.search(">>|≫|»", given):
        pairs = parse_dominations(given, data.constraints)
    elif isinstance(given, list | tuple) and not isinstance(given, Upload):
        names = Names(data.constraints)
        pairs = [(names.index(higher), names.index(lower)) for higher, lower in given]
    else:
        from harmonist.formats.settings import read_apriori

        pairs = read_apriori(given, data.constraints)
    pairs = list(dict.fromkeys(pairs))
    if circle := minimal_conflict(domination_rows(pairs, len(data.names))):
        raise error(
            "The a priori rankings go in a circle: "
            f"{listed(spelled([pairs[k] for k in circle], data))}.",
            "Remove one of them.",
        )
    return pairs


def spelled(pairs: Iterable[tuple[int, int]], data: Tableaux) -> list[str]:
    return [" >> ".join(data.named(pair)) for pair in pairs]


def unused_fixed_rankings(given: Apriori, data: Tableaux) -> list[str]:
    if given is None and data.presets.fixed:
        return [
            "The file has fixed rankings, which were not applied. "
            "To apply them, give --apriori file."
        ]
    return []


def faithful_constraints(given: NameList, data: Tableaux) -> tuple[list[bool], list[str]]:
    stated = None if given is None else parse_names(given, data.constraints)
    return faithfulness(data.constraints, stated)


def signs_only(data: Tableaux) -> list[str]:
    note = "A comparative tableau has no counts, so each W and L was weighed as one violation."
    return [note] * data.comparative
