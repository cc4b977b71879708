"""How much work the route finder may do. It counts ticks, so a level gets the same verdict on every machine."""

from leveleditor.model import progress
from leveleditor.model.words import counted

# This takes about half a minute, and is enough to survey a maze of 400 by 400 cells.
DEFAULT_TICKS = 60_000_000


class BudgetExhausted(Exception):
    """The search has run out of ticks or of memory."""


class Budget:
    def __init__(self, ticks: int = DEFAULT_TICKS) -> None:
        self.limit, self.used = ticks, 0
        # Searches of keys and signals may be exponential, so they stop here even if `limit` is lifted.
        self.search_limit = ticks

    @property
    def left(self) -> int:
        return max(self.limit - self.used, 0)

    def spend(self, ticks: int, activity: str) -> None:
        """Counts work that was done and reports progress. Cancelled work stops here."""
        self.used += ticks
        progress.report(activity, min(self.used / max(self.limit, 1), 1.0))
        if not self.left:
            raise BudgetExhausted(f"The search used up its {counted(self.limit, 'tick')} before it could tell.")
