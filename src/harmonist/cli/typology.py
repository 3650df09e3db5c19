from typing import Annotated

from typer import Option

from harmonist.cli.options import Apriori, File, Options, reading
from harmonist.cli.running import verb


@verb(reading)
def typology(
    data: File,
    model: Annotated[str, Option(help="ot, hg or both.")] = "both",
    apriori: Apriori = None,
    max_languages: Annotated[int, Option(help="Give up past this many languages.")] = 20_000,
) -> Options:
    """Which languages can these constraints generate?"""
    return locals()
