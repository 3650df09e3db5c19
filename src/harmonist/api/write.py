"""The verb `write`: data in a peer's format, a result as a document, or a grammar as JSON."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from harmonist.api.options import NameList
from harmonist.api.read import Reading, load
from harmonist.comparative.ercs import Ercs
from harmonist.comparative.pairs import winner_loser_pairs
from harmonist.data.tableaux import Tableaux
from harmonist.display import media
from harmonist.display.files import replace_file
from harmonist.errors import choice, error, unused
from harmonist.grammars import store
from harmonist.grammars.prediction import aligned
from harmonist.grammars.ranking import Ranking
from harmonist.grammars.weighting import MaxEnt
from harmonist.results.base import Result, View, report_of

if TYPE_CHECKING:
    from harmonist.formats.writing import Written

FORMATS = {  # and the extension that suggests each
    "csv": "csv",
    "tsv": "tsv",
    "xlsx": "xlsx",
    "otsoft": "txt",
    "ot-help": "txt",
    "maxent.ot": "csv",
    "praat": "OTGrammar",
    "praat-collection": "Collection",
}


def write(
    data: object,
    path: str | os.PathLike[str],
    *,
    to: str | None = None,
    grammar: object = None,
    fragment: bool = False,
    figure: str | None = None,
    show_input: str | Sequence[str] = (),
    show_constraints: NameList = None,
    **reading: Unpack[Reading],
) -> list[str]:
    """Write data, a result or a grammar in the format of the path's extension, or of `to`.

    Returns notes on anything that the format could not hold. `grammar` sets the values in a Praat
    file; the options from `fragment` on shape a result's report.
    """
    if isinstance(data, store.Grammar):
        replace_file(path, store.dumps(data))
        return []
    if isinstance(data, Result):
        view = View(
            False, [show_input] if isinstance(show_input, str) else show_input, show_constraints
        )
        replace_file(
            path, rendered(data, medium_of(path, to), view, fragment=fragment, figure=figure)
        )
        return []
    tableaux, target = load(data, reading), Path(path)
    by_extension = {ext.casefold(): kind for kind, ext in reversed(FORMATS.items())}
    if to is None and (to := by_extension.get(target.suffix[1:].casefold())) is None:
        remedy = (
            f"Name it with --to ({', '.join(FORMATS)}). For tableaux to publish, use evaluate -o."
        )
        raise error("The extension does not say which format to write.", remedy, str(path))
    content, notes, companion = converted(tableaux, choice("format", to, FORMATS), grammar)
    beside = target.with_suffix(".PairDistribution")
    if companion and (beside == target or (beside.exists() and not target.exists())):
        raise error("The frequencies would replace this file.", "Choose another name.", str(beside))
    replace_file(target, content)
    if companion:
        replace_file(beside, companion)
        notes.append(f"The frequencies are in {beside}.")
    elif to == "praat" and beside.exists():
        notes.append(
            f"{beside} is from earlier, and will be read with this grammar unless you remove it."
        )
    return notes


def medium_of(path: str | os.PathLike[str], to: str | None = None) -> str:
    extension = to or Path(path).suffix[1:]
    return choice(
        "output format", {"htm": "html", "gv": "dot"}.get(extension, extension), media.MEDIA
    )


def rendered(
    result: Result, medium: str, view: View, *, fragment: bool = False, figure: str | None = None
) -> str | bytes:
    unused("unless the output is .tex", fragment=fragment and medium != "tex")
    unused("unless the output is a picture", figure=None if medium in media.PICTURES else figure)
    if medium == "json":
        return json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False) + "\n"
    view = view._replace(brief=view.brief or medium in ("csv", "tsv", *media.PICTURES))
    return media.render(report_of(result, view), medium, fragment=fragment, figure=figure)


def converted(data: Tableaux, kind: str, grammar: object = None) -> Written:
    from harmonist.formats import praat_writing, writing

    if not kind.startswith("praat"):
        unused("unless the format is Praat's", grammar=grammar)
        return (
            writing.own(data, kind) if kind in ("csv", "tsv", "xlsx") else writing.peer(data, kind)
        )
    data, notes = _with_values(data, grammar)
    written = praat_writing.write(data, collection=kind != "praat")
    return written._replace(notes=notes + written.notes)


def _with_values(data: Tableaux, given: object) -> tuple[Tableaux, list[str]]:
    """A Praat file is a grammar too: the one given, the data's own, or a ranking that fits."""
    from harmonist.api.evaluate import as_grammar

    notes = []
    if given is not None:
        grammar = as_grammar(given, data)
    elif (
        data.presets.values is not None
        or not data.counts.any()
        or data.variable
        or data.repeated_outputs
    ):
        return data, []
    elif (demotion := Ercs.of(winner_loser_pairs(data, "convert").signs).demote()).rows:
        return data, ["No ranking gives these winners, so every ranking value is 100."]
    else:
        grammar = Ranking.of(demotion.strata, data)
        notes.append("The ranking values are those of a ranking that gives the winners.")
    values = [float(min(v, 1e300)) for v in aligned(grammar.values, data)]
    if isinstance(grammar, Ranking):
        strategy, values = "OptimalityTheory", [100 + 20 * (v - max(values)) for v in values]
        notes += ["Praat pools tied constraints, and does not rank them freely."] * (
            grammar.ties == "free"
        )
    elif isinstance(grammar, MaxEnt):
        strategy, values = "MaximumEntropy", [v / grammar.temperature for v in values]
    else:
        strategy = getattr(grammar, "strategy", "HarmonicGrammar")
    return replace(
        data, presets=data.presets._replace(strategy=strategy, values=tuple(values))
    ), notes
