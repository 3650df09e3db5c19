from typing import Annotated

from typer import Option

from harmonist.cli.options import Apriori, Faithfulness, File, Options, reading, saving
from harmonist.cli.running import verb


@verb(reading, saving)
def rank(
    data: File,
    method: Annotated[
        str | None, Option(help="rcd (the default), bcd, lfcd, weights or fourier-motzkin.")
    ] = None,
    apriori: Apriori = None,
    basis: Annotated[
        str, Option(help="The ranking conditions: skeletal or informative.")
    ] = "skeletal",
    entails: Annotated[str | None, Option(help='Ask whether the data force "A >> B".')] = None,
    arguments: Annotated[
        bool, Option("--arguments", help="Draw small tableaux for each condition.")
    ] = False,
    faithfulness: Faithfulness = None,
    specific: Annotated[
        bool, Option("--specific", help="With bcd: prefer specific faithfulness.")
    ] = False,
) -> Options:
    """Which OT rankings give these winners, or why does none?"""
    return locals()
