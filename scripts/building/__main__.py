"""The command line of scripts/build."""

import argparse
import sys
from pathlib import Path

from building.node import BuildError
from building.paths import DEFAULT_OUT
from building.site import build_site
from thalweg.basics.inputs import InputError

parser = argparse.ArgumentParser(prog="scripts/build", description="Build the static site.")
parser.add_argument("--out", type=Path, default=DEFAULT_OUT, help="default: build/site")
out = parser.parse_args().out
try:
    build_site(out)
except (BuildError, InputError) as error:
    sys.exit(str(error))
print(f"Built {out}")
