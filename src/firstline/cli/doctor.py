"""`doctor`."""

import logging
from dataclasses import asdict

import typer

from firstline.cli.connection import DEFAULT_DIR, Dir, Json, addresses
from firstline.cli.output import out, plain, print_json

commands = typer.Typer()

STYLES = {"ok": "green", "skipped": "dim", "warning": "yellow", "failed": "bold red"}


@commands.command()
def doctor(context: typer.Context, folder: Dir = DEFAULT_DIR, as_json: Json = False) -> None:
    """Check a running Firstline, local or deployed, and say what to fix. Exits with 1 if a check fails."""
    from firstline.doctor.examination import examine

    # The findings say it better.
    logging.disable()
    context.call_on_close(lambda: logging.disable(logging.NOTSET))
    findings = []
    for finding in examine(addresses(folder), folder / "keys"):
        findings.append(finding)
        if not as_json:
            verdict = plain(f"{finding.verdict:<8}", STYLES[finding.verdict])
            out.print(verdict, plain(f"{finding.check:<13}", "bold"), plain(finding.detail))
            if finding.fix:
                out.print(plain(f"{'':<9}{finding.fix}"))
    if as_json:
        print_json({"findings": [asdict(finding) for finding in findings]})
    raise typer.Exit(any(finding.verdict == "failed" for finding in findings))
