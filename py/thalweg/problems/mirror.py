"""The words for maximizing. Sentences are written for a descent, and turned over as they leave."""

import re

_OPPOSITES = (
    ("minimum", "maximum"), ("minima", "maxima"), ("downhill", "uphill"), ("lower", "higher"),
    ("lowest", "highest"), ("bottom", "top"), ("curves up", "curves down"),
    ("down a slope", "up a slope"), ("on a summit", "in a pit"), ("on this summit", "in this pit"),
    ("in a local minimum", "on a local maximum"), ("summit", "pit"), ("falls away", "rises"),
    ("valley", "ridge"), ("floor", "crest"), ("bowl", "dome"), ("walls", "flanks"),
    ("gradient descent", "gradient ascent"), ("steepest descent", "steepest ascent"),
    ("noise floor", "noise floor"),
)  # fmt: skip
_MIRROR = {one: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
_WORDS = rf"(?i)\b({'|'.join(sorted(_MIRROR, key=len, reverse=True))})\b"


def mirrored(text: str) -> str:
    """Swap each word for the lie of the land with its opposite.

    "Above" and "below" also compare step sizes and slopes, so they are left to the writer.
    """

    def opposite(found: re.Match[str]) -> str:
        other = _MIRROR[found.group().lower()]
        return other.capitalize() if found.group()[0].isupper() else other

    return re.sub(_WORDS, opposite, text)
