"""A player's own settings, which hold in the editor's play and in the game alone."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from leveleditor.ui.preferences import Preferences


class Binding(NamedTuple):
    """`name` is as `key_name` gives it, and `label` what is printed on the key."""

    name: str
    label: str


DEEDS = {
    "forward": ("Forward", Binding("w", "W")),
    "left": ("Left", Binding("a", "A")),
    "back": ("Back", Binding("s", "S")),
    "right": ("Right", Binding("d", "D")),
    "jump": ("Jump", Binding("space", "Space")),
    "run": ("Run", Binding("shift", "Shift")),
    "note": ("Pin a note", Binding("t", "T")),
}
RANGES = {"sensitivity": (0.1, 5.0), "field_of_view": (40.0, 100.0)}
_PREFERENCE = "play"


@dataclass(frozen=True)
class PlaySettings:
    sensitivity: float = 1.0
    inverts_look: bool = False
    # From the top of the picture to its bottom, in degrees.
    field_of_view: float = 64.0
    keys: dict[str, Binding] = field(default_factory=lambda: {deed: key for deed, (_, key) in DEEDS.items()})

    def deed_of(self, key_name: str | None) -> str | None:
        return next((deed for deed, key in self.keys.items() if key.name == key_name), None)

    def bound(self, deed: str, key: Binding) -> "PlaySettings":
        """If another deed has the key, the two change places, so that none is ever left without."""
        other = self.deed_of(key.name) or deed
        return replace(self, keys=self.keys | {other: self.keys[deed]} | {deed: key})

    def card(self, can_capture: bool) -> list[tuple[str, str]]:
        """Keys, and what they do."""
        look = "Mouse" if can_capture else "Drag"
        has_arrows = not any(map(self.deed_of, ("left", "right", "up", "down")))
        return [
            (" ".join(self.keys[deed].label for deed in ("forward", "left", "back", "right")), "Walk"),
            (look + " or arrows" * has_arrows, "Look"),
            *((self.keys[deed].label, DEEDS[deed][0]) for deed in ("jump", "run", "note")),
        ]


def load_settings() -> PlaySettings:
    """Whatever is damaged has its default."""
    saved: dict[str, Any] = Preferences().get(_PREFERENCE, {})
    numbers: dict[str, Any] = {
        name: float(saved[name])
        for name, (low, high) in RANGES.items()
        if type(saved.get(name)) in (int, float) and low <= saved[name] <= high
    }
    settings = PlaySettings(inverts_look=saved.get("inverts_look") is True, **numbers)
    for deed, key in saved["keys"].items() if isinstance(saved.get("keys"), dict) else ():
        if deed in DEEDS and isinstance(key, list) and [type(part) for part in key] == [str, str]:
            settings = settings.bound(deed, Binding(key[0], key[1][:20]))
    return settings


def save_settings(settings: PlaySettings) -> None:
    Preferences().set(_PREFERENCE, asdict(settings))
