from typing import Annotated

from typer import Option

from harmonist.cli.options import File, Options, Seed, reading, saving
from harmonist.cli.running import verb


@verb(reading, saving)
def evaluate(
    data: File,
    ranking: Annotated[
        str | None, Option(help='A ranking, as "A >> B, C". "..." is all the rest.')
    ] = None,
    weights: Annotated[str | None, Option(help='Weights or ranking values, as "A=4, B=3".')] = None,
    grammar: Annotated[
        str | None, Option(metavar="G.json", help="A grammar stored with --save.")
    ] = None,
    ties: Annotated[
        str | None, Option(help="Within a stratum: pool (the default) or free.")
    ] = None,
    model: Annotated[
        str | None, Option(help="Read the weights as hg, maxent, stochastic-ot or noisy-hg.")
    ] = None,
    strategy: Annotated[str | None, Option(help="One of Praat's decision strategies.")] = None,
    noise: Annotated[
        float | None, Option(help="The standard deviation of evaluation noise.")
    ] = None,
    temperature: Annotated[float | None, Option(help="MaxEnt divides harmony by this.")] = None,
    samples: Annotated[int | None, Option(help="Noisy evaluations of each input.")] = None,
    seed: Seed = 0,
    pairwise: Annotated[bool, Option("--pairwise", help="Add POT′ acceptability.")] = False,
    equivalent: Annotated[
        bool, Option("--equivalent", help="Add weights for a ranking, or the reverse.")
    ] = False,
) -> Options:
    """What does this grammar predict?"""
    return locals()
