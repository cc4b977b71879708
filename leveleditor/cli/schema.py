"""`leveleditor schema`."""

import click

from leveleditor.cli.results import print_json


@click.command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["level", "baked"]),
    default="level",
    show_default=True,
    help="The kind of file to describe.",
)
def schema(format_name: str) -> None:
    """Print the JSON Schema of the level file, or of baked JSON."""
    from leveleditor.formats.exports.schemas import SCHEMAS  # here, so that other commands do not wait for it

    print_json(SCHEMAS[format_name]())
