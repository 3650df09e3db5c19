"""Array types, and the few array idioms that every layer uses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"


def distinct_rows(matrix: Array) -> tuple[Array, Array]:
    """The first index of each distinct row, in order, and each row's number among those."""
    if matrix.dtype == object or not matrix.size:
        seen: dict[tuple[Any, ...], int] = {}
        kind = np.array([seen.setdefault(tuple(row), len(seen)) for row in matrix], dtype=np.intp)
        return np.unique(kind, return_index=True)[1], kind
    rows = np.ascontiguousarray(matrix + matrix.dtype.type(0))  # turns -0.0 into 0.0
    keys = rows.view(f"V{rows.strides[0] if len(rows) > 1 else rows.nbytes}").ravel()
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[kind]


def offsets_of(sizes: Array | list[int]) -> Array:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def owners(offsets: Array) -> Array:
    """For each row, the number of the block that it lies in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def bits(mask: int) -> list[int]:
    """The members of a set held as a bit mask, ascending."""
    members = []
    while mask:
        lowest = mask & -mask
        members.append(lowest.bit_length() - 1)
        mask ^= lowest
    return members


def column_masks(flags: Array) -> list[int]:
    """For each column of a Boolean matrix, the set of rows where it is true."""
    packed = np.packbits(np.ascontiguousarray(flags.T), axis=1, bitorder="little")
    return [int.from_bytes(column.tobytes(), "little") for column in packed]
