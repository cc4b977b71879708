"""Reads a `--size`."""

import re

import click


def size_of(text: str, form: str) -> tuple[int, int]:
    """One number stands for both. `form` is such as "COLUMNSxROWS, such as 16x16"."""
    if match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[x×*,]\s*(\d{1,9})\s*)?", text, re.IGNORECASE):
        return int(match[1]), int(match[2] or match[1])
    raise click.BadParameter(f"{text!r} must be {form}")
