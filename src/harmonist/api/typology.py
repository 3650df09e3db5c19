"""The verb `typology`."""

from __future__ import annotations

from typing import Unpack

from harmonist.api.options import Apriori, apriori_rankings, spelled, unused_fixed_rankings
from harmonist.api.read import Reading, load
from harmonist.errors import choice, error, whole
from harmonist.factorial.languages import hg_languages, ot_languages
from harmonist.results.base import Result
from harmonist.results.typology import TypologyResult


def typology(
    data: object,
    *,
    model: str = "both",
    apriori: Apriori = None,
    max_languages: int = 20_000,
    **reading: Unpack[Reading],
) -> Result:
    """Which languages can these constraints generate, in "ot", "hg" or "both"?"""
    data = load(data, reading)
    model = choice("model", model, ("ot", "hg", "both"))
    given, most = apriori_rankings(apriori, data), whole("max_languages", max_languages, 1)
    searches = {"ot": ot_languages, "hg": hg_languages}
    found = {
        name: search(data, given, most)
        for name, search in searches.items()
        if model in (name, "both")
    }
    over = f"more than {most:,} languages."
    remedy = "Raise --max-languages, or use fewer inputs or some a priori rankings."
    if all(languages is None for languages in found.values()):
        raise error(f"The typology has {over}", remedy, data.source)
    warnings = [*data.warnings, *unused_fixed_rankings(apriori, data)]
    warnings += [f"{name.upper()} has {over} {remedy}" for name in found if found[name] is None]
    if data.repeated_outputs:
        warnings.append(
            "There is hidden structure. Languages that differ only in a parse count as two."
        )
    if data.variable:
        warnings.append(
            "Where several outputs are attested, the attested pattern has the most frequent."
        )
    return TypologyResult(
        options={"model": model, "apriori": spelled(given, data), "max_languages": most},
        warnings=warnings,
        _data=data,
        _found=found,
        _apriori=given,
    )
