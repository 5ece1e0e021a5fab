"""Puts the commands together. Each module has a Typer app named `commands`."""

import atexit
import gc
import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, cast

import typer

from firstline.cli import (
    chat,
    condense,
    console,
    conversations,
    credentials,
    doctor,
    evaluation,
    handoffs,
    ingest,
    insight,
    knowledge,
    mcp,
    playbook,
    privacy,
    rehearsal,
    running,
    sync,
    tokens,
)
from firstline.cli.output import err, plain
from firstline.errors import FirstlineError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in (
    running,
    console,
    mcp,
    chat,
    playbook,
    rehearsal,
    condense,
    ingest,
    sync,
    knowledge,
    evaluation,
    handoffs,
    conversations,
    insight,
    privacy,
    tokens,
    credentials,
    doctor,
):
    app.add_typer(module.commands)


@app.callback()
def options(folder: Annotated[Path | None, typer.Option("--dir", hidden=True)] = None) -> None:
    """A customer-support agent. Start with `firstline demo`."""
    if folder:
        os.environ["FIRSTLINE_DIR"] = str(folder)


def main() -> None:
    # Python's last search for garbage, as it exits, would take about a sixth of a short command's time.
    atexit.register(gc.freeze)
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    try:
        app(prog_name="firstline")
    except FirstlineError as error:
        err.print(plain(f"Error:\n{error}" if "\n" in str(error) else f"Error: {error}", "red"))
        sys.exit(1)
