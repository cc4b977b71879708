"""How large a file may be. Each limit lies above real use, and below what would take 2 GB of memory.

The ranges of single values, such as lengths, `sides` and nesting, are the model's own.
"""

MEGABYTE = 1 << 20

MAX_FILE_BYTES = 256 * MEGABYTE
MAX_OBJECTS = 1_000_000
# A list or an object counts double.
MAX_JSON_VALUES = 40_000_000
# Parsing JSON that has comments or mistakes is slow, so it gets a lower limit, to which each object of a level adds.
MAX_RECOVERY_BYTES = 16 * MEGABYTE
MAX_RECOVERY_BYTES_PER_OBJECT = 1024
# tree-sitter takes about a hundred bytes of memory for each that it parses.
MAX_SCRIPT_BYTES = 8 * MEGABYTE
# Each word or punctuation mark becomes a node of the syntax tree. A row has about 25.
MAX_SCRIPT_TOKENS = 4_000_000
MAX_SCRIPT_OPEN_BRACKETS = 100_000
MAX_SCRIPT_ROWS = 200_000
# What lies deeper in the syntax tree is not searched for rows.
MAX_SCRIPT_DEPTH = 120
MAX_EVALUATION_STEPS = 1_000_000
# This counts the array items and characters that a script's constants copy. Thirty doublings would fill any memory.
MAX_COPIED_ITEMS = 8_000_000

MAX_GRID_TEXT_BYTES = 32 * MEGABYTE
MAX_GRID_CELLS = 2048 * 2048
MAX_GRID_SIDE = 10_000
MAX_IMAGE_BYTES = 128 * MEGABYTE
MAX_IMAGE_PIXELS = 8192 * 8192
MAX_IMAGE_SIDE = 65_535

MAX_MUSIC_BYTES = 32 * MEGABYTE

MAX_RUN_BYTES = 128 * MEGABYTE
MAX_RUN_TICKS = 100 * 60 * 60 * 10  # This is ten hours at 100 ticks a second.

MAX_BUNDLED_RUNS = 10_000

MAX_PACK_FILES = 10_000
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
# A browser holds a page several times over, and a phone has little memory.
MAX_PAGE_BYTES = 100 * MEGABYTE

# Nobody reads more than this many messages about one file.
MAX_LISTED_MISTAKES = 1000

TOO_MANY_EXPRESSIONS = f"the script has more than {MAX_EVALUATION_STEPS:,} expressions; keep the map in its own file"


def too_large(what: str, limit: int) -> str:
    """Returns the message for more bytes than a limit allows."""
    return f"{what} is larger than {limit // MEGABYTE:,} MB, the most that leveleditor reads"


def too_many_objects(count: int) -> str:
    return f"the level has {count:,} objects or more, and the most is {MAX_OBJECTS:,}; split it"
