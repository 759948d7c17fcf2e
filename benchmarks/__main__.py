"""`python -m benchmarks [PART]...` prints each figure beside its baseline, as a Markdown table.

A part is a module here with `rows(scratch)`. BENCH_SCRATCH keeps the large inputs between runs.
"""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("study", "quiz", "browse", "demos", "fitting", "exam", "transfer", "everything")

with tempfile.TemporaryDirectory() as temporary:
    scratch = Path(os.environ.get("BENCH_SCRATCH", temporary))
    scratch.mkdir(parents=True, exist_ok=True)
    print("| work | flashnn | baseline | ratio | target |\n|---|---|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        for row in import_module(f"benchmarks.{part}").rows(scratch):
            print(row, flush=True)
