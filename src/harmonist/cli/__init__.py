"""The command line. Each command is a file that declares its options and hands them to a verb."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from harmonist.errors import HarmonistError

COMMANDS = ["check", "rank", "weigh", "evaluate", "fit", "learn", "compare", "typology"]
COMMANDS += ["sweep", "draft", "convert", "examples", "serve"]


def application(names: list[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback(invoke_without_command=True)
    def harmonist(
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """Rank, weigh, fit and learn constraint-based grammars. Try: harmonist rank example:cv"""
        if version:
            print(sys.modules["harmonist"].__version__)
            raise typer.Exit

    for name in names:
        app.command(name)(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def main() -> None:
    sys.set_int_max_str_digits(0)  # exact weights and counts of rankings can be very long
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        application([name for name in COMMANDS if [name] == sys.argv[1:2]] or COMMANDS)(
            prog_name="harmonist"
        )
    except (HarmonistError, MemoryError) as failure:
        from harmonist.display.report import one_line

        for fault in getattr(failure, "faults", ["There is not enough memory. Use fewer data."]):
            print(f"Error: {one_line(str(fault))}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
