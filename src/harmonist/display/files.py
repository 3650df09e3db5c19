"""Output: JSON that is strict, and files that are replaced whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from math import isfinite
from pathlib import Path
from typing import Any

from harmonist.display.sheets import value
from harmonist.errors import error


def plain(thing: Any) -> Any:
    """Only what JSON has. A number that is not finite becomes null."""
    if thing is None or isinstance(thing, str | int):
        return thing
    if isinstance(thing, float):
        return float(thing) if isfinite(thing) else None
    if isinstance(thing, Fraction):
        return value(thing)
    if isinstance(thing, Mapping):
        return {str(key): plain(item) for key, item in thing.items()}
    if isinstance(thing, list | tuple):
        return [plain(item) for item in thing]
    if hasattr(thing, "tolist"):
        return plain(thing.tolist())
    return (
        str(thing) if isinstance(thing, Path) else getattr(thing, "__name__", type(thing).__name__)
    )


def replace_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    draft = target.parent / f".harmonist-{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise error("This is not an ordinary file.", "Choose another name.", str(path))
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as failure:
        remedy = "Check that the folder exists and that you may write there."
        raise error(f"Cannot write: {failure.strerror}.", remedy, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
