"""From a file's bytes to its text, and from a zip archive to its files."""

import io
import re

from thalweg.basics.inputs import InputError, shown
from thalweg.data.cells import MOST_BYTES, TOO_LARGE

ZIP = b"PK\x03\x04"
ENCODINGS = ("utf-8", "utf-16", "cp1252", "mac-roman", "cp1250", "cp1251", "cp932")
"""What spreadsheets save. Each further candidate would garble some short header in these."""

_WORD_BEYOND_ASCII = re.compile(rb"(?<![@-~\x80-\xff])[@-~]*+[\x80-\xff][@-~\x80-\xff]*")
_PADDING = re.compile(rb"\0{4,}")


def decoded(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return a file's text and its encoding, which is detected unless it is given."""
    is_utf16 = b"\0" in content and 4 * _PADDING.sub(b"", content).count(0) > len(content)
    if encoding is None and (is_utf16 or not content.isascii()):
        import chardet

        # Rows of digits and long links would drown the few words that tell encodings apart.
        words = dict.fromkeys(_WORD_BEYOND_ASCII.findall(content))
        encoding = chardet.detect(
            content if is_utf16 else b" ".join(words),
            include_encodings=(*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be"),
            compat_names=False,
        )["encoding"]
    encoding = encoding or "utf-8"
    try:
        return content.decode(encoding), encoding
    except (LookupError, TypeError):
        raise InputError(f"encoding must be a name like 'cp1252', not {shown(encoding)}.") from None
    except ValueError:
        raise InputError(f"This is binary data, or its encoding is not {encoding}.") from None


def unzipped(content: bytes) -> dict[str, bytes]:
    """Return a zip archive's files by name. Anything else, a workbook too, is one file named ""."""
    if not content.startswith(ZIP):
        return {"": content}
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "[Content_Types].xml" in archive.namelist():
                return {"": content}
            if "mimetype" in archive.namelist():
                raise InputError("This is an OpenDocument file. Save it as .xlsx or CSV.")
            # Leave out folders, and the hidden files that macOS adds.
            parts = [p for p in archive.infolist() if not re.search(r"/$|(^|/)\.\w", p.filename)]
            if sum(part.file_size for part in parts) > MOST_BYTES:
                raise InputError(TOO_LARGE)
            return {part.filename: archive.read(part) for part in parts}
    except (InputError, ImportError):
        raise
    except Exception as error:  # Damage surfaces as any error of zipfile or a decompressor.
        raise InputError("This is a damaged workbook or zip, or it has a password.") from error
