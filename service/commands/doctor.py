"""`upcard doctor`: check this device and name the fix for each fault."""

import click

from service.doctor.examine import examine
from service.doctor.finding import FAULT, NOTE, OK
from service.doctor.report import report
from service.files import data_home

_COLOURS = {OK: "green", NOTE: "yellow", FAULT: "red"}


@click.command()
@click.option("--report", "as_report", is_flag=True, help="Print what a bug report needs, with no secrets.")
@click.pass_context
def command(ctx: click.Context, as_report: bool) -> None:
    """Check the camera, libraries, pins, port, settings, disk, temperature and power.

    Changes nothing. Without --report, exits with 1 if there is a fault.
    """
    if as_report:
        for line in report(data_home()):
            click.echo(line)
        return
    faults = 0
    for part, finding in examine(data_home()):
        faults += finding.level == FAULT
        level = click.style(f"{finding.level:6}", fg=_COLOURS[finding.level])
        click.echo(f"{level}{part:13}{' '.join(finding.text.split())}")
        if finding.fix:
            click.echo(f"{'':19}fix: {finding.fix}")
    click.echo({0: "No faults.", 1: "1 fault."}.get(faults, f"{faults} faults."))
    ctx.exit(min(faults, 1))
