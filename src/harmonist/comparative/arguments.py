"""What consistent pairs say about rankings, each part worked out when it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from harmonist.comparative import conflicts, counting
from harmonist.comparative.ercs import Ercs
from harmonist.comparative.fred import Condition, basis
from harmonist.comparative.pairs import Pairs
from harmonist.progress import tracked


@dataclass(frozen=True, eq=False)
class Argumentation:
    pairs: Pairs
    skeletal: bool = True

    @cached_property
    def ercs(self) -> Ercs:
        return Ercs.of(self.pairs.signs)

    @cached_property
    def skeleton(self) -> list[Condition] | None:
        return basis(self.pairs.signs)

    @cached_property
    def conditions(self) -> list[Condition] | None:
        return self.skeleton if self.skeletal else basis(self.pairs.signs, skeletal=False)

    @cached_property
    def proofs(self) -> list[list[int]]:
        return [self.proof(*c) for c in tracked("Proving the conditions", self.conditions or [])]

    def proof(self, higher: Sequence[int], lower: Sequence[int]) -> list[int]:
        return conflicts.proof(self.pairs.signs, self.ercs, counting.mask(higher), lower)

    def entails(self, higher: int, lower: int) -> bool:
        return self.ercs.entails(1 << higher, lower)

    @cached_property
    def rankings(self) -> int | None:
        if self.skeleton is None:
            return None
        return counting.count_rankings(self.skeleton, len(self.pairs.data.names))

    @cached_property
    def unnecessary(self) -> list[int]:
        closed = counting.transitive_closure(self.pairs.apriori)
        return counting.unnecessary(self.pairs.signs[: len(self.pairs)], closed)

    @cached_property
    def droppable_together(self) -> bool:
        observed = Ercs.of(self.pairs.signs[: len(self.pairs)])
        closed = counting.transitive_closure(self.pairs.apriori)
        return counting.works_without(observed, self.unnecessary, closed)
