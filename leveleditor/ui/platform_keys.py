"""Keys as this system has them. The source names keys as a PC does; on macOS, Qt reads Ctrl as Command."""

import re
import sys

# Replacements for what macOS keeps for itself. Meta is its Control key.
_MACOS_KEYS = {
    "Ctrl+F5": "Alt+F5",  # VoiceOver
    "Ctrl+M": "Ctrl+Shift+M",  # Minimize
    "F11": "Ctrl+Meta+F",  # Show Desktop
    "Ctrl+Alt+drag": "Meta+drag",  # flying right with those two held would toggle the Dock
}
_MACOS_NAMES = {"Ctrl": "Command", "Alt": "Option", "Meta": "Control"}


def default_keys(keys: str) -> str:
    """A shortcut such as "Ctrl+F5", or the one that replaces it where the system has taken it."""
    return _MACOS_KEYS.get(keys, keys) if sys.platform == "darwin" else keys


def with_key_names(hint: str) -> str:
    """A hint of the editor's own, with each modifier named as on this system's keyboard."""
    if sys.platform != "darwin":
        return hint
    return re.sub(r"\b(Ctrl|Alt|Meta)\b", lambda found: _MACOS_NAMES[found[0]], hint)
