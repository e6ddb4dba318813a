"""What a visitor's code prints, by the step that printed it."""

import io
from collections.abc import Callable

MOST_CHARACTERS = 8000


class Transcript(io.StringIO):
    """Stands in for stdout, and keeps only the beginning."""

    def __init__(self) -> None:
        super().__init__()
        self.step: Callable[[], int] = lambda: 0
        """Returns the number of the step that is being taken."""
        self._length_after: dict[int, int] = {}

    def write(self, text: str) -> int:
        if (room := MOST_CHARACTERS + 1 - self.tell()) > 0:
            super().write(text[:room])
            self._length_after[self.step()] = self.tell()
        return len(text)

    def up_to(self, step: int) -> str:
        """Return what was printed by the end of a step."""
        length = max((n for k, n in self._length_after.items() if k <= step), default=0)
        text = self.getvalue()[:length]
        if length > MOST_CHARACTERS:
            return (text.rpartition("\n")[0] or text) + "\n… and more, which is not shown."
        return text
