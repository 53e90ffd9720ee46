"""Telling a double press, or a key that is held down, from a second press that was meant."""

from textual import events

# Longer than the delay before a held key starts to repeat, which is 0.66 s on X11 and less elsewhere.
_DOUBLE_PRESS_SECONDS = 0.7
# A terminal does not report that a key was let go. Presses this close together are one that is held.
_HELD_SECONDS = 0.15
_HARMLESS = frozenset({"left", "right", "up", "down", "tab", "shift+tab", "pageup", "pagedown", "escape", "ctrl+c"})


class Repeats:
    """Detects repeated presses, which would act twice, or act on a dialog that the first press has opened."""

    def __init__(self) -> None:
        # Tracked separately, because a click on a key's name also presses that key.
        self._keys, self._clicks = _Presses(), _Presses()
        self._is_click_ignored = False

    def ignores(self, event: events.InputEvent, *, is_typing: bool) -> bool:
        """Give it every event, in order."""
        if isinstance(event, events.Key):
            is_harmless = event.key in _HARMLESS or (is_typing and event.key != "enter")
            return self._keys.is_repeat(event.key, event.time) and not is_harmless
        if isinstance(event, events.MouseDown):
            self._is_click_ignored = self._clicks.is_repeat((event.button, event.screen_offset), event.time)
        return isinstance(event, events.MouseDown | events.MouseUp) and self._is_click_ignored


class _Presses:
    def __init__(self) -> None:
        self._last: object = None
        self._ignored_until = 0.0

    def is_repeat(self, pressed: object, time: float) -> bool:
        if pressed == self._last and time < self._ignored_until:
            self._ignored_until = max(self._ignored_until, time + _HELD_SECONDS)
            return True
        self._last, self._ignored_until = pressed, time + _DOUBLE_PRESS_SECONDS
        return False
