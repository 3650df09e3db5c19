from typing import Annotated

from typer import Option

from harmonist.cli.options import File, Options, Seed, ratings, reading, saving
from harmonist.cli.running import verb


@verb(ratings, reading, saving)
def fit(
    data: File,
    model: Annotated[
        str | None, Option(help="lot for judgments, maxent for frequencies. Follows the data.")
    ] = None,
    signed: Annotated[bool, Option("--signed", help="Allow negative weights.")] = False,
    level: Annotated[float, Option(help="The confidence level.")] = 0.95,
    holdout: Annotated[
        str | None, Option(help="participants, items or sets; for MaxEnt inputs or tokens.")
    ] = None,
    folds: Annotated[int, Option(help="How many parts to hold out in turn.")] = 5,
    seed: Seed = 0,
    arguments: Annotated[
        bool, Option("--arguments", help="Linear OT: list the ranking arguments.")
    ] = False,
    strong: Annotated[
        float | None, Option(help="Linear OT: the weight above which a constraint is strong.")
    ] = None,
    group: Annotated[
        str | None, Option(help="Linear OT: the ratings column with groups to compare.")
    ] = None,
    sigma: Annotated[
        str | None, Option(help='MaxEnt: the prior\'s standard deviation, or "A=1, B=5".')
    ] = None,
    mu: Annotated[str | None, Option(help='MaxEnt: the prior\'s mean, or "A=1, B=0".')] = None,
    prior: Annotated[str | None, Option(help="MaxEnt: a file of priors.")] = None,
    prior_format: Annotated[
        str | None, Option(help="maxent.ot or grammar-tool, if it has no header.")
    ] = None,
    l1: Annotated[float | None, Option(help="MaxEnt: the penalty for each unit of weight.")] = None,
    temperature: Annotated[float | None, Option(help="MaxEnt: harmony is divided by this.")] = None,
    sigmas: Annotated[
        str | None, Option(help='MaxEnt: choose among "0.1, 1, 10" by cross-validation.')
    ] = None,
    simulate: Annotated[
        int | None, Option(help="MaxEnt: refit to this many simulated data sets.")
    ] = None,
    tests: Annotated[
        bool | None, Option(help="MaxEnt: test dropping each constraint. On unless large.")
    ] = None,
) -> Options:
    """Which weights fit these judgments or frequencies best?"""
    return locals()
