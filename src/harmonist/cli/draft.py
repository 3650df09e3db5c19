from typing import Annotated

from typer import Argument, Option

from harmonist.cli.options import Encoding, Options, Sheet, Where
from harmonist.cli.running import verb


@verb()
def draft(
    ratings: Annotated[str, Argument(metavar="RATINGS", help="The survey's export.")],
    factors: Annotated[
        str, Option(help='The columns that tell candidates apart, as "order, case".')
    ],
    input: Annotated[str | None, Option(help="The column that parts the candidate sets.")] = None,
    context: Annotated[str | None, Option(help="The column with the context.")] = None,
    constraints: Annotated[str, Option(help="Names for the empty constraint columns.")] = "C1, C2",
    where: Where = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> Options:
    """Draft a design table from a ratings file, leaving the violations to fill in."""
    return locals()
