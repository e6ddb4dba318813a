"""The link format: `#v=1&s=` and the scene as JSON, zlib-compressed, in URL-safe base64.

zlib's checksum is what tells a damaged or truncated link from a different scene.
"""

import base64
import json
import zlib

from thalweg.basics.inputs import InputError, shown
from thalweg.scenes.migrations import migrated

VERSION = 1
LOCAL_LAB = "http://127.0.0.1:8000/"
"""Where `thalweg serve` puts the lab."""
MOST_CHARACTERS = 200_000
MOST_EXPANDED_BYTES = 2_000_000
MOST_SPELLED_OUT = 100
"""A longer start is left out if it is the landscape's own, which a network draws from its seed."""

_DAMAGED = "This link is damaged or cut short. Ask for it again, and copy all of it."


def write(data: object) -> str:
    """Encode a scene's data as a fragment, without the "#"."""
    return f"v={VERSION}&s={packed(data)}"


def packed(data: object, kind: str = "scene") -> str:
    """Encode plain data for a link."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode()
    payload = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    if len(text) > MOST_EXPANDED_BYTES or len(payload) > MOST_CHARACTERS:
        raise InputError(f"This {kind} is too large for a link.")
    return payload


def fields(url: object) -> dict[str, str]:
    """Return the parameters of a link or a fragment."""
    from urllib.parse import parse_qsl

    if not isinstance(url, str):
        raise InputError(f"A link must be text, not {shown(url)}.")
    if len(url) > MOST_CHARACTERS + 10_000:
        raise InputError(f"This link is longer than the limit of {MOST_CHARACTERS:,} characters.")
    # Mail programs wrap long lines, and HTML source spells & as &amp;.
    fragment = "".join(url.rpartition("#")[2].split()).replace("&amp;", "&")
    return dict(parse_qsl(fragment))


def read(url: object) -> object:
    """Decode the scene's data in a link or a fragment."""
    given = fields(url)
    version = given.get("v", "")
    if version.isdecimal() and version != str(VERSION):
        raise InputError(
            f"This link has format {version[:9]}, and this Thalweg reads format {VERSION}. "
            "Open it in a newer Thalweg."
        )
    if not version.isdecimal() or "s" not in given:
        raise InputError('This link holds no scene. A scene link has "#v=1&s=" in it.')
    return migrated(unpacked(given["s"]))


def unpacked(payload: str) -> object:
    """Decode what `packed` wrote."""
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(payload + "=="), MOST_EXPANDED_BYTES)
        data = json.loads(text) if inflater.eof else None
    except (ValueError, zlib.error, RecursionError) as error:
        raise InputError(_DAMAGED) from error
    if inflater.unconsumed_tail:
        raise InputError(f"This link expands beyond the limit of {MOST_EXPANDED_BYTES:,} bytes.")
    if data is None:
        raise InputError(_DAMAGED)
    return data
