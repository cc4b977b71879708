"""What the commands that judge a level share: their JSON, and the route finder's budget."""

import json

import click
import msgspec

from leveleditor.analysis.budget import DEFAULT_TICKS

json_option = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
budget_option = click.option(
    "--budget",
    type=click.IntRange(1, 10**15),
    default=DEFAULT_TICKS,
    metavar="TICKS",
    help=f"How many ticks the search may play; by default {DEFAULT_TICKS:,}.",
)


def print_json(result: object) -> None:
    click.echo(json.dumps(msgspec.to_builtins(result), indent=2))
