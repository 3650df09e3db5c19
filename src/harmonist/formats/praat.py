"""Reading Praat's text files: OTGrammar (versions 0 to 2), PairDistribution and Collection.

Long and short files are one stream of numbers, strings and <choices>; other words are labels.
"""

from __future__ import annotations

import json
import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from harmonist.data.arrays import offsets_of
from harmonist.data.constraints import Constraint
from harmonist.data.limits import check_size
from harmonist.data.tableaux import Presets, Tableaux
from harmonist.errors import Faults, HarmonistError, error, listed
from harmonist.formats.grid import composed
from harmonist.formats.numbers import Numbers
from harmonist.grammars.noisy import STRATEGIES

_TOKEN = re.compile(r'"(?:[^"]++|"")*+"|![^\r\n]*|\S+')
_VALUE = re.compile(r'["<\d+-]|\.\d')
_MISCOUNT = "Check that the counts declared in the file match what follows them."


class Pair(NamedTuple):
    input: str
    output: str
    weight: float


@cache
def _trigraphs() -> dict[str, str]:
    """What Praat's own backslashTrigraphsToUnicode$ gives for each trigraph."""
    return dict(json.loads(files(__package__).joinpath("trigraphs.json").read_bytes()))


def to_unicode(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        return _trigraphs().get(match[2], match[0]) if match[2] else to_unicode(match[1])

    return re.sub(r"\\s\{([^{}]*)\}|\\(..)", plain, text) if "\\" in text else text


class _Stream:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.source, self.position = text, source, 0
        self.tokens = (m for m in _TOKEN.finditer(text) if _VALUE.match(m[0]))
        self.numbers = Numbers()

    def fault(self, problem: str, remedy: str = _MISCOUNT) -> HarmonistError:
        line = len(re.findall(r"\r\n|\r|\n", self.text[: self.position])) + 1
        return error(problem, remedy, self.source, line)

    def _next(self, what: str) -> str:
        match = next(self.tokens, None)
        self.position = match.start() if match else len(self.text.rstrip())
        if match is None:
            raise self.fault(f"The file ends where {what} should be.")
        return match[0]

    def _wrong(self, token: str, what: str) -> HarmonistError:
        return self.fault(f"Found {token[:40]} where {what} should be.")

    def string(self, what: str) -> str:
        token = self._next(what)
        if len(token) < 2 or token[0] != '"' or token[-1] != '"':
            raise self._wrong(token, what)
        return to_unicode(token[1:-1].replace('""', '"')).strip()

    def number(self, what: str) -> float:
        token = self._next(what)
        try:
            return self.numbers[token]
        except ValueError:
            raise self._wrong(token, what) from None

    def count(self, what: str, least: int = 1, most: float = 1e12) -> int:
        value = self.number(what)
        if value != int(value) or not least <= value <= most:
            raise self._wrong(f"{value:g}", what)
        return int(value)

    def strategy(self) -> str:
        token = self._next("the decision strategy")
        known = {f"<{name}>".casefold(): name for name in STRATEGIES}
        if token.casefold() not in known:
            raise self._wrong(token, "the decision strategy")
        return known[token.casefold()]

    def finish(self) -> None:
        if match := next(self.tokens, None):
            self.position = match.start()
            raise self.fault(f"There is more in the file than it declares: {match[0][:40]}.")


def read(text: str, source: str) -> tuple[Tableaux | None, list[Pair] | None]:
    """The grammar and the distribution in a file. Either may be absent."""
    stream = _Stream(text, source)
    if re.match(r'[^\r\n]*"ooTextFile', text.lstrip()):
        stream.string("the file type")
    grammar, pairs = None, None
    for kind in _classes(stream):
        if kind in ("OTGrammar", "OTGrammar 1", "OTGrammar 2") and grammar is None:
            grammar = _grammar(stream, int(kind[10:] or 0))
        elif kind == "PairDistribution" and pairs is None:
            pairs = [_pair(stream) for _ in range(stream.count("the number of pairs", 0))]
        else:
            remedy = "Save one OTGrammar, one PairDistribution, or the two together."
            raise stream.fault(f"Cannot use this Praat object ({kind[:40]}).", remedy)
    stream.finish()
    return grammar, pairs


def _classes(stream: _Stream) -> Iterator[str]:
    kind = stream.string("the object class")
    if kind != "Collection":
        yield kind
        return
    for _ in range(stream.count("the number of objects")):
        kind = stream.string("an object's class")
        stream.string("an object's name")
        yield kind


def _pair(stream: _Stream) -> Pair:
    forms = stream.string("a pair's input") or "∅", stream.string("a pair's output") or "∅"
    if (weight := stream.number("a pair's weight")) < 0:
        raise stream.fault("A pair's weight is negative.", "Correct it.")
    return Pair(*forms, weight)


def _grammar(stream: _Stream, version: int) -> Tableaux:
    strategy = stream.strategy() if version else "OptimalityTheory"
    leak = stream.number("the leak") if version > 1 else 0.0
    check_size(0, n := stream.count("the number of constraints"), stream.source)
    names, values, plasticities = [], [], []
    for k in range(n):
        name = " ".join(stream.string(f"the name of constraint {k + 1}").split())
        if not name or name in names:
            raise stream.fault(f"Constraint {k + 1} has no name of its own.", "Rename it.")
        names.append(name)
        values.append(stream.number(f"the ranking of {name}"))
        stream.number(f"the disharmony of {name}")
        plasticities.append(stream.number(f"the plasticity of {name}") if version > 1 else 1.0)
    member = "a constraint's number in a fixed ranking"
    fixed = [
        (stream.count(member, 1, n) - 1, stream.count(member, 1, n) - 1)
        for _ in range(stream.count("the number of fixed rankings", 0))
    ]
    outputs: list[str] = []
    inputs, sizes, violations = [], [], array("d")
    for t in range(stream.count("the number of tableaux")):
        inputs.append(stream.string(f"the input of tableau {t + 1}") or "∅")
        sizes.append(stream.count(f"the number of candidates for {inputs[-1]}"))
        check_size(len(outputs) + sizes[-1], n, stream.source)
        for _ in range(sizes[-1]):
            outputs.append(stream.string(f"a candidate for {inputs[-1]}") or "∅")
            what = f"a count of violations by {outputs[-1]}"
            violations.fromlist([stream.number(what) for _ in range(n)])
    return Tableaux(
        tuple(map(Constraint, names)),
        tuple(inputs),
        tuple(outputs),
        offsets_of(sizes),
        np.frombuffer(violations).reshape(-1, n),
        presets=Presets(strategy, leak, tuple(values), tuple(plasticities), tuple(fixed)),
        source=stream.source,
    )


def with_distribution(data: Tableaux, pairs: list[Pair], source: str) -> Tableaux:
    """As in Praat, a pair belongs to the first tableau and candidate with its strings."""
    places: dict[tuple[str, str], int] = {}
    for candidate, (t, output) in enumerate(zip(data.owner.tolist(), data.outputs, strict=True)):
        places.setdefault((data.inputs[t], output), candidate)
    alike = {(composed(i), composed(o)): c for (i, o), c in reversed(places.items())}
    frequencies, faults, unused = np.zeros(len(data.outputs)), Faults(source), []
    for number, (label, output, weight) in enumerate(pairs, 1):
        place = places.get((label, output), alike.get((composed(label), composed(output))))
        if place is not None:
            frequencies[place] += weight
        elif weight:
            problem = f"Pair {number}, “{label}” → “{output}”, is no candidate in {data.source}."
            faults.add(problem, "Spell it as the grammar does, or add it there.")
        else:
            unused.append(f"{label} → {output}")
    faults.check()
    notes = [f"Frequencies are from {source}."] * (source != data.source)
    notes += [f"Pairs of weight 0 that are no candidates: {listed(unused)}."] * bool(unused)
    return replace(data, frequencies=frequencies, warnings=(*data.warnings, *notes))
