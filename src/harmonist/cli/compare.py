from typing import Annotated

from typer import Option

from harmonist.cli.options import File, Options, Seed, ratings, reading
from harmonist.cli.running import verb


@verb(ratings, reading)
def compare(
    data: File,
    models: Annotated[str | None, Option(help='Only these models, as "lot, maxent".')] = None,
    holdout: Annotated[
        str | None, Option(help="participants, items or sets; or inputs or tokens.")
    ] = None,
    folds: Annotated[int, Option(help="How many parts to hold out in turn.")] = 5,
    seed: Seed = 0,
) -> Options:
    """Which model predicts held-out data best?"""
    return locals()
