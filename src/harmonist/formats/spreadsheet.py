"""The sheets of an xlsx, xls or ods workbook, through python-calamine."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from harmonist.errors import HarmonistError, choice, error
from harmonist.formats.source import Upload

MOST_UNPACKED = 300_000_000
MOST_SHEET_CELLS = 20_000_000
_TOO_LARGE = "Delete stray cells far from the table, or save the sheet as CSV."


def sheets(upload: Upload, wanted: str | None) -> Iterator[tuple[str, list[list[Any]]]]:
    """(name for messages, rows) for the sheet wanted, by name or number, or for every sheet."""
    with _readable(upload):
        if upload.content.startswith(b"PK"):
            unpacked = sum(part.file_size for part in ZipFile(BytesIO(upload.content)).infolist())
            if unpacked > min(MOST_UNPACKED, 10**7 + 200 * len(upload.content)):
                raise error(f"It would unpack to {unpacked:,} bytes.", _TOO_LARGE, upload.name)
        book = CalamineWorkbook.from_filelike(BytesIO(upload.content))
    names = book.sheet_names
    if wanted is not None:
        numbered = {str(k): name for k, name in enumerate(names, 1) if str(k) not in names}
        names = [choice("sheet", numbered.get(str(wanted), wanted), names)]
    found = False
    for name in names:
        with _readable(upload):
            sheet = book.get_sheet_by_name(name)
            if sheet.end is None:
                continue
            if (cells := (sheet.end[0] + 1) * (sheet.end[1] + 1)) > MOST_SHEET_CELLS:
                problem = (
                    f"Sheet “{name}” spans {cells:,} cells; the limit is {MOST_SHEET_CELLS:,}."
                )
                raise error(problem, _TOO_LARGE, upload.name)
            rows = sheet.to_python(skip_empty_area=False)
        found = True
        yield f"{upload.name}, sheet {name}" if len(book.sheet_names) > 1 else upload.name, rows
    if not found:
        raise error("There is nothing in it.", "Check the file and the sheet.", upload.name)


@contextmanager
def _readable(upload: Upload) -> Iterator[None]:
    try:
        yield
    except (HarmonistError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as failure:  # a panic in the Rust reader is no Exception
        remedy = _TOO_LARGE if "limit" in str(failure) else "Save it again as xlsx or CSV."
        raise error(f"Cannot read this spreadsheet ({failure}).", remedy, upload.name) from None
