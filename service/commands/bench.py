"""`upcard bench`: what each stage costs on this device."""

import platform

import click
import cv2

from device.health import pi_model
from service.bench import programs, solver, vision
from service.bench.measure import Figure


@click.command()
def command() -> None:
    """Measure CPU time and memory on the demo table. Needs no camera, and stores nothing."""
    cv2.setNumThreads(1)
    baseline = vision.baseline_ms()
    click.echo(
        f"{pi_model() or platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}"
    )
    click.echo("CPU time on one thread, at 1280x720 unless said. Targets in ms are for a desktop core.\n")
    click.echo(_line(Figure("Baseline: a plain contour pipeline, per frame", baseline), baseline))
    for group in (vision.stages, solver.stages, programs.stages, vision.scaling):
        click.echo()
        for figure in group():
            click.echo(_line(figure, baseline))


def _line(figure: Figure, baseline: float) -> str:
    digits = 3 if figure.value < 1 else 1
    line = f"{figure.name:46}{figure.value:8.{digits}f} {figure.unit}"
    if figure.most_baselines:
        ratio = figure.value / baseline
        return f"{line}  {ratio:.3f} x baseline, {_verdict(ratio, figure.most_baselines)}"
    return f"{line}  {_verdict(figure.value, figure.most)}" if figure.most else line


def _verdict(value: float, most: float) -> str:
    return f"{'within' if value <= most else 'OVER'} {most:g}"
