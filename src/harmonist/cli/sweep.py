from typing import Annotated

from typer import Argument, Option

from harmonist.cli.learn import learner
from harmonist.cli.options import Options, reading
from harmonist.cli.running import verb


@verb(learner, reading)
def sweep(
    data: Annotated[list[str], Argument(metavar="FILE...", help="Paths, or example:NAME.")],
    rule: Annotated[
        list[str] | None, Option(help='Rules to set side by side, as "magri, gla".')
    ] = None,
    store: Annotated[
        str | None, Option(help="Keep finished runs in this file, and resume from it.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
) -> Options:
    """Learn with several files, rules and seeds, and set the results side by side."""
    return locals()
