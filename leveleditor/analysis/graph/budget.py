"""How much work the route finder may do. It counts ticks, so a level gets the same verdict on every machine."""

import math

from leveleditor.model import progress
from leveleditor.model.words import counted

# This takes about half a minute, and is enough to survey a maze of 400 by 400 cells.
DEFAULT_TICKS = 60_000_000
# This is the limit for work that is bounded in some other way. It is above any budget that a user can give.
UNLIMITED_TICKS = 10**18


class BudgetExhausted(Exception):
    """The search has run out of ticks or of memory."""


class Budget:
    def __init__(self, ticks: int = DEFAULT_TICKS, parent: "Budget | None" = None) -> None:
        self.limit, self.used, self._parent = ticks, 0, parent
        # Searches that the size of the survey does not bound stop here, even if `limit` is lifted.
        self.search_limit = ticks

    @property
    def left(self) -> int:
        return max(self.limit - self.used, 0)

    def part(self, most: float = math.inf) -> "Budget":
        """Returns a budget for a search of its own. What that spends counts here too."""
        return Budget(max(int(min(most, self.search_limit - self.used)), 1), self)

    def spend(self, ticks: int, activity: str) -> None:
        """Counts work that was done and reports progress. Cancelled work stops here."""
        whole = self
        whole.used += ticks
        while whole._parent:
            whole = whole._parent
            whole.used += ticks
        progress.report(activity, min(whole.used / max(whole.limit, 1), 1.0))
        if not self.left:
            raise BudgetExhausted(f"The search used up its {counted(self.limit, 'tick')} before it could tell.")
