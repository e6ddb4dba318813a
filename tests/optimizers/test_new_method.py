"""Adding a method touches one file."""

import shutil
import subprocess
import sys

from building.paths import PACKAGE

METHOD = """

@dataclass(frozen=True)
class Halver(Optimizer):
    title = "Halver"
    rule = "p"

    lr: Real = stride(0.1)

    def step(self, land, p, state, k):
        return p * self.lr, state
"""

USES = """
import thalweg as tw
from thalweg.export import pytorch, script
from thalweg.page.catalog import catalog

scene = tw.Scene.from_link(tw.Scene(tw.valley(), [tw.Halver(0.5)]).link())
exec(script.script(scene))
assert "Rule(params, tw.Halver(lr=0.5))" in pytorch.script(scene)
assert "Halver" in catalog(lambda picture: "")["methods"]
print(tw.sweep(tw.valley(), tw.Halver, lr=[0.5, 0.25]).steps)
"""


def test_a_method_defined_in_one_file_reaches_the_menu_links_sweeps_and_scripts(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "thalweg")
    with (tmp_path / "thalweg/optimizers/adaptive.py").open("a", encoding="utf-8") as file:
        file.write(METHOD)
    printed = subprocess.check_output([sys.executable, "-c", USES], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["1. Halver: at the minimum after 11 steps", "[11  6]"]
