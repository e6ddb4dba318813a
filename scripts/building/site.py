"""The whole build."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from building.boundary import write_boundary
from building.cache import locked
from building.node import run_tool
from building.notices import write_notices
from building.offline import write_release
from building.page import write_page
from building.runtime import write_runtime
from thalweg.cli.export import export_site


def build_site(out: Path) -> None:
    """Build the site into `out`. A failed build leaves the last one there untouched."""
    write_boundary()
    with TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        draft = Path(folder).resolve()
        runtime = pool.submit(write_runtime, draft)
        bundles = run_tool("bundle", {"out": draft})
        version = write_page(draft, bundles, runtime)
        write_notices(draft, bundles["packages"])
        write_release(draft, version, bundles, runtime.result())
        with locked("export"):
            export_site(draft, out)
