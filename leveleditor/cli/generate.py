"""`leveleditor generate`."""

from typing import Any

import click

from leveleditor.cli.output import Output, output_options
from leveleditor.cli.sizes import size_of
from leveleditor.mazes.algorithms import ALGORITHMS


def _size(context: click.Context, option: click.Parameter, text: str) -> tuple[int, int]:
    return size_of(text, "COLUMNSxROWS, such as 16x16")


@click.command(
    context_settings={"show_default": True},
    epilog="\n\n".join(f"{name}: {algorithm.description}" for name, algorithm in ALGORITHMS.items()),
)
@click.option("--size", default="16x16", metavar="WxH", callback=_size, help="Columns and rows of cells.")
@click.option("--seed", default=0, help="The same seed gives the same maze.")
@click.option("--algorithm", default="backtracker", type=click.Choice(list(ALGORITHMS)))
@click.option("--loops", default=0.0, metavar="SHARE", help="The share of dead ends to open, from 0 to 1.")
@click.option("--storeys", default=1, help="Storeys, joined by stairs.")
@click.option("--coins", default=0, help="Coins, in dead ends first.")
@click.option("--keys", default=0, help="Keys, each with a door on the way to the finish.")
@click.option("--cell", default=2.0, metavar="METRES", help="The side of a cell.")
@click.option("--wall-height", default=2.5, metavar="METRES", help="The height of the walls, and of a storey.")
@output_options
def generate(size: tuple[int, int], output: Output, **options: Any) -> None:
    """Generate a maze."""
    from leveleditor.mazes.generate import generate as generated  # here, so that other commands start without numpy

    output.check()
    output.write(generated(*size, **options))
