"""Harmonist: rank, weigh, fit and learn constraint-based grammars.

The names here, with `harmonist.magri` and `harmonist.keller`, are the public interface. Each loads
when it is first used, so that a small job starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harmonist.api.compare import compare
    from harmonist.api.draft import draft
    from harmonist.api.evaluate import evaluate, load_grammar
    from harmonist.api.fit import fit
    from harmonist.api.learn import learn
    from harmonist.api.rank import rank
    from harmonist.api.read import Dataset, check, example, read
    from harmonist.api.sweep import sweep
    from harmonist.api.typology import typology
    from harmonist.api.weigh import weigh
    from harmonist.api.write import write
    from harmonist.errors import HarmonistError
    from harmonist.grammars.noisy import NoisyGrammar
    from harmonist.grammars.ranking import Ranking
    from harmonist.grammars.weighting import MaxEnt, Weighting
    from harmonist.results.base import Result

__version__ = "0.1.0"
__all__ = [
    "Dataset",
    "HarmonistError",
    "MaxEnt",
    "NoisyGrammar",
    "Ranking",
    "Result",
    "Weighting",
    "check",
    "compare",
    "draft",
    "evaluate",
    "example",
    "fit",
    "learn",
    "load_grammar",
    "rank",
    "read",
    "sweep",
    "typology",
    "weigh",
    "write",
]
_HOMES = {  # any other name is in the api module of the same name
    "Dataset": "api.read",
    "HarmonistError": "errors",
    "MaxEnt": "grammars.weighting",
    "NoisyGrammar": "grammars.noisy",
    "Ranking": "grammars.ranking",
    "Result": "results.base",
    "Weighting": "grammars.weighting",
    "check": "api.read",
    "example": "api.read",
    "load_grammar": "api.evaluate",
}


def __getattr__(name: str) -> Any:
    if name in ("magri", "keller"):
        return import_module(f"{__name__}.{name}")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, f'api.{name}')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "keller", "magri"]
