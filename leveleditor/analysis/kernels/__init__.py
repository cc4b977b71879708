"""The compiled half of the route finder. Every move that it tries is played by the real step."""

from pathlib import Path

SOURCES = Path(__file__).resolve().parent
