from typing import Annotated

from typer import Argument, Option


def serve(
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="A file to open, or example:NAME.")
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="8765 if it is free, and else any.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in the browser.")] = True,
) -> None:
    """Open the workbench: a local page for editing tableaux and running every verb."""
    from harmonist.web.server import run

    run(
        file,
        port,
        browser,
        lambda address: print(f"Harmonist is at {address} (Ctrl-C stops it)", flush=True),
    )
