"""Writing Praat's OTGrammar, PairDistribution and Collection as text."""

from __future__ import annotations

from harmonist.data.tableaux import Tableaux
from harmonist.formats.numbers import written
from harmonist.formats.writing import Written, distinct_inputs, losses, require_integers

_HOLDS = {"the decision strategy", "the leak", "ranking values", "plasticities", "fixed rankings"}


def write(data: Tableaux, *, collection: bool) -> Written:
    require_integers(data, "Praat", 32767)
    notes = losses(data, _HOLDS)
    data, renamed = distinct_inputs(data, everywhere=True)
    objects = {"OTGrammar 2": _grammar(data)}
    if data.counts.any():
        objects["PairDistribution"] = _distribution(data)
    if collection:
        items = [
            f'item [{k}]:\nclass = "{kind}"\nname = "harmonist"\n{body}'
            for k, (kind, body) in enumerate(objects.items(), 1)
        ]
        objects = {"Collection": f"size = {len(items)}\nitem []:\n" + "".join(items)}
    first, *second = (
        f'File type = "ooTextFile"\nObject class = "{kind}"\n\n{body}'
        for kind, body in objects.items()
    )
    return Written(first, notes + renamed, *second)


def _grammar(data: Tableaux) -> str:
    n, presets = len(data.constraints), data.presets
    values, plasticities = presets.values or [100.0] * n, presets.plasticities or [1.0] * n
    lines = [f"<{presets.strategy or 'OptimalityTheory'}>", f"{written(presets.leak)} ! leak"]
    lines.append(f"{n} constraints")
    for k, name in enumerate(data.names):
        value = written(values[k])
        lines.append(
            f"constraint [{k + 1}]: {_string(name)} {value} {value} {written(plasticities[k])}"
        )
    lines.append(f"\n{len(presets.fixed)} fixed rankings")
    lines += [f"   {higher + 1} {lower + 1}" for higher, lower in presets.fixed]
    lines.append(f"\n{len(data.inputs)} tableaus")
    for t, label in enumerate(data.inputs):
        lines.append(f"input [{t + 1}]: {_string(label)} {data.sizes[t]}")
        rows = data.violations[data.span(t)].astype(int).tolist()
        for k, (output, row) in enumerate(zip(data.outputs[data.span(t)], rows, strict=True), 1):
            lines.append(f"   candidate [{k}]: {_string(output)} {' '.join(map(str, row))}")
    return "\n".join(lines) + "\n"


def _distribution(data: Tableaux) -> str:
    pairs = zip(data.owner.tolist(), data.outputs, data.counts.tolist(), strict=True)
    return f"{len(data.outputs)} pairs\n" + "".join(
        f"{_string(data.inputs[t])} {_string(output)} {written(count)}\n"
        for t, output, count in pairs
    )


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\bs").replace('"', '""') + '"'
