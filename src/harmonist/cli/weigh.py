from typing import Annotated

from typer import Option

from harmonist.cli.options import File, Options, reading, saving
from harmonist.cli.running import verb


@verb(reading, saving)
def weigh(
    data: File,
    method: Annotated[
        str, Option(help="lp (least sum), margin (widest margin) or ranking.")
    ] = "lp",
    floor: Annotated[
        str | None, Option(help='The least weight, or "A=2, B=0". 1 for lp, 0 for margin.')
    ] = None,
) -> Options:
    """Which Harmonic Grammar weights give these winners, or why do none?"""
    return locals()
