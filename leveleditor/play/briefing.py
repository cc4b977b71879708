"""Tells a player what a level asks for."""

from leveleditor.model.level import Level
from leveleditor.model.shapes import DEFAULT_KEY
from leveleditor.model.wiring import coins_needed
from leveleditor.model.words import counted


def key_phrase(name: str) -> str:
    return "a key" if name == DEFAULT_KEY else f"the {name} key"


def goal_of(level: Level) -> str:
    """Names only what the easiest finish needs. Doors on the way are for the player to discover."""
    coin_count = sum(item.role == "coin" for item in level.objects)
    needs = [(set(item.key_names), coins_needed(item, coin_count)) for item in level.objects if item.role == "finish"]
    if not needs:
        return "Explore the level."
    keys, coins = min(needs, key=lambda need: (len(need[0]), need[1]))
    steps = [f"find {key_phrase(min(keys)) if len(keys) == 1 else f'{len(keys)} keys'}"] if keys else []
    steps += [f"collect {counted(coins, 'coin')}"] * bool(coins)
    goal = f"{', '.join(steps)}, then reach the finish." if steps else "reach the finish."
    return goal[0].upper() + goal[1:]
