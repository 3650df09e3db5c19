"""The Subset and Superset Theorems of Keller (2006), as conversions checked on given data."""

from harmonist.grammars.conversions import subset_weights, superset_copies

__all__ = ["subset_weights", "superset_copies"]
