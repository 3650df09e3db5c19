"""What the commands have in common: reading options, output options, and printing."""

from __future__ import annotations

import inspect
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from typer import Argument, Exit, Option

import harmonist
from harmonist.api.write import medium_of, rendered
from harmonist.cli.bars import progress_bars
from harmonist.display import terminal
from harmonist.display.report import one_line
from harmonist.errors import error, unused
from harmonist.results.base import Result, View, report_of

Options = dict[str, Any]
File = Annotated[
    str, Argument(metavar="FILE", help="A path, - for standard input, or example:NAME.")
]
Seed = Annotated[int, Option(help="The seed of every random choice.")]
Apriori = Annotated[
    str | None,
    Option(
        help='Fixed rankings: "A >> B; C >> D", an OTSoft matrix file, '
        'or "file" for a Praat file\'s own.'
    ),
]
Faithfulness = Annotated[
    str | None,
    Option(help='The faithfulness constraints, as "Max, Dep". Otherwise guessed from names.'),
]
Where = Annotated[
    list[str] | None,
    Option(metavar="COL=VALUE", help="Keep only these ratings (or COL!=VALUE). Repeatable."),
]
Encoding = Annotated[
    str | None, Option(help="The text encoding, if it is not UTF-8, UTF-16 or Windows-1252.")
]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook, by name or number.")]


def reading(
    encoding: Encoding = None,
    sheet: Sheet = None,
    distribution: Annotated[
        str | None, Option(help="The PairDistribution for a Praat OTGrammar.")
    ] = None,
) -> Options:
    return locals()


def ratings(
    ratings: Annotated[
        str | None, Option(help="The survey's export, long or wide. FILE is then the design.")
    ] = None,
    score: Annotated[str | None, Option(help="The column with the ratings.")] = None,
    participant: Annotated[
        str | None, Option(help="The column that names the participant.")
    ] = None,
    item: Annotated[str | None, Option(help="The column that names the item.")] = None,
    wide: Annotated[
        str | None, Option(metavar="FIRST:LAST", help="The participants' columns in a wide file.")
    ] = None,
    where: Where = None,
    scale: Annotated[
        str | None, Option(help="raw (the default), z, or log for magnitude estimation.")
    ] = None,
    modulus: Annotated[
        str | None, Option(help="With --scale log: the modulus, or its column.")
    ] = None,
    ratings_sheet: Annotated[str | None, Option(help="The sheet with the ratings.")] = None,
) -> Options:
    return locals()


def _output(
    json: Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")] = False,
    output: Annotated[
        list[str] | None,
        Option(
            "--output",
            "-o",
            help="Write the report: .tex .docx .html .md .txt .csv .tsv .xlsx .json, or a figure: "
            ".svg .pdf .png .tikz .dot. Repeatable.",
        ),
    ] = None,
    fragment: Annotated[
        bool, Option("--fragment", help="Write LaTeX to paste, not a whole document.")
    ] = False,
    figure: Annotated[
        str | None, Option(help="Which figure to write, if there are several.")
    ] = None,
    show_input: Annotated[
        list[str] | None, Option(help="Draw only this input's tableau. Repeatable.")
    ] = None,
    show_constraints: Annotated[
        str | None, Option(help='Draw only these constraints, as "A, B".')
    ] = None,
) -> Options:
    return locals()


def saving(
    save: Annotated[str | None, Option(metavar="G.json", help="Store the grammar.")] = None,
) -> Options:
    return locals()


def with_options(
    command: Callable[..., None], *groups: Callable[..., Options]
) -> Callable[..., None]:
    """Give a command the parameters of the groups, and the name and help of the first."""
    signatures = (inspect.signature(group, eval_str=True) for group in groups)
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for s in signatures for p in s.parameters.values()]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in parameters}
    command.__name__, command.__doc__ = groups[0].__name__, groups[0].__doc__
    return command


def verb(
    *groups: Callable[..., Options],
) -> Callable[[Callable[..., Options]], Callable[..., None]]:
    """Turn a declaration of options into the command that calls the verb of the same name."""

    def decorate(declaration: Callable[..., Options]) -> Callable[..., None]:
        def command(**options: Any) -> None:
            shown = {name: options.pop(name) for name in inspect.signature(_output).parameters}
            _run(declaration.__name__, options, options.pop("save", None), **shown)

        return with_options(command, declaration, *groups, _output)

    return decorate


def _run(
    name: str,
    options: Options,
    save: str | None,
    *,
    json: bool,
    output: list[str] | None,
    **how: Any,
) -> None:
    paths = output or []
    media = [medium_of(path) for path in paths]
    unused(
        "without -o",
        fragment=how["fragment"] and not paths,
        figure=None if paths else how["figure"],
    )
    protect([*paths, *[save] * bool(save)], options.values(), everything=name == "draft")  # type: ignore[list-item]
    view = View(True, how["show_input"] or (), how["show_constraints"])
    with progress_bars():
        result: Result = getattr(harmonist, name)(**options)
        width = shutil.get_terminal_size((120, 24)).columns if sys.stdout.isatty() else 160
        text = (
            rendered(result, "json", view)
            if json
            else terminal.render(report_of(result, view), width)
        )
        for path, medium in zip(paths, media, strict=True):
            harmonist.write(
                result,
                path,
                fragment=how["fragment"] and (medium == "tex" or "tex" not in media),
                figure=how["figure"]
                if len(paths) == 1 or medium in ("svg", "pdf", "png", "tikz", "dot")
                else None,
                show_input=view.inputs,
                show_constraints=view.constraints,
            )
        if save and result.grammar:
            harmonist.write(result.grammar, save)
    sys.stdout.write(str(text))
    sys.stdout.flush()
    warn(
        [
            *result.warnings,
            *[f"There is no grammar to save in {save}."] * bool(save and not result.grammar),
        ]
    )
    raise Exit(0 if result.succeeded else 1)


def protect(targets: list[str], options: Iterable[Any], *, everything: bool = False) -> None:
    """Refuse to write over a file that is being read, or with `everything` over any file."""
    given = [item for value in options for item in (value if isinstance(value, list) else [value])]
    sources = [item for item in given if isinstance(item, str) and os.path.exists(item)]
    for target in filter(os.path.exists, targets):
        if everything or any(os.path.samefile(target, source) for source in sources):
            raise error("Writing here would replace your own data.", "Choose another name.", target)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {one_line(warning)}", file=sys.stderr)
