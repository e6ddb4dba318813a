"""What the browser gets at start-up, and what it gets later from `loadPack(name)`.

A pack holds whatever its warm-up reads from the library and whatever its patterns match, less
what start-up has brought already, and what the packs that always precede it have.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pack:
    """One download."""

    warm_up: str = ""
    """Python to run after start-up, while the files that it opens are noted."""
    wheels: tuple[str, ...] = ()
    """Packages from wasm-requirements.txt for micropip, by the name they are imported under."""
    packages: tuple[str, ...] = ()
    """Packages to take whole, as plain files."""
    patterns: tuple[str, ...] = ()
    """Files of the standard library to take, as `fnmatch` patterns."""


BOOT_WARM_UP = """
import contourpy, numpy, thalweg.page.warmup
thalweg.page.warmup.first_visit()

# Reporting a fault must not itself fail for want of a module.
import encodings.ascii, encodings.latin_1, encodings.unicode_escape
import traceback, unicodedata, warnings
warnings.formatwarning(repr(numpy.ones(2)), UserWarning, thalweg.__file__, 1)
try:
    thalweg.page.warmup.first_visit(misspelled=True)
except TypeError:
    traceback.format_exc()
"""

PACKS = {
    "checks": Pack("import thalweg; thalweg.run_checks()", packages=("lark",)),
    "lab": Pack(
        """
        import codecs, thalweg.page.warmup
        from thalweg.data.table import parse_table
        from thalweg.data.decoding import ENCODINGS
        thalweg.page.warmup.explore()
        parse_table(b"x;y\\n1,5;2\\n3;4").pick("x", "y")
        # A missing codec is no ImportError, so nothing would fetch it later.
        for name in (*ENCODINGS, "utf-16-le", "utf-16-be", "cp437"):  # zipfile uses the last.
            codecs.lookup(name)
        """,
        packages=("thalweg",),
    ),
    "micropip": Pack(
        """
        import micropip, zipfile
        with zipfile.ZipFile("/tmp/a-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr("a-1.dist-info/METADATA", "Name: a\\nVersion: 1")
        await micropip.install("emfs:/tmp/a-1-py3-none-any.whl", deps=False)
        """,
        packages=("micropip",),
    ),
    "autograd": Pack(
        """
        import autograd, autograd.numpy
        autograd.grad(lambda x: autograd.numpy.sin(x) ** 2)(1.0)
        """,
        wheels=("autograd",),
    ),
    "chardet": Pack(
        """
        import chardet
        chardet.detect("größe;länge".encode("cp1252"))
        """,
        wheels=("chardet",),
        patterns=("encodings/*",),
    ),
    "dateutil": Pack(
        """
        import dateutil.parser
        f"{dateutil.parser.parse('3 March 2024'):%B}"
        """,
        wheels=("dateutil",),
    ),
    "openpyxl": Pack(
        """
        import io, openpyxl
        book, file = openpyxl.Workbook(), io.BytesIO()
        book.active.append(["x", 1])
        book.save(file)
        list(openpyxl.load_workbook(file, read_only=True).active.rows)
        """,
        wheels=("openpyxl", "et_xmlfile"),
    ),
    "library": Pack(packages=("numpy",), patterns=("*",)),
}
