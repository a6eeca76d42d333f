"""`make bench [ONLY=name]`. Each module here is a benchmark, whose `measure(folder)` returns its figures."""

import json
import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.environment import SHARED

NAMES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]

if __name__ == "__main__":
    if not (SHARED / "data").is_dir():
        sys.exit("The benchmarks need the real data in ../shared/data.")
    if len(sys.argv) == 1:  # each in a process of its own, so that none warms or swells another
        sys.exit(max(subprocess.run([sys.executable, "-m", "tests.speed", name]).returncode for name in NAMES))
    if sys.argv[1] not in NAMES:
        sys.exit(f"There is no benchmark {sys.argv[1]!r}. Choose from: {', '.join(NAMES)}.")
    with tempfile.TemporaryDirectory(prefix="tellers-bench-") as folder:
        print(json.dumps(import_module(f"tests.speed.{sys.argv[1]}").measure(Path(folder))))
