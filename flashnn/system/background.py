"""Work that has a process of its own, which nothing waits for."""

import os
import sys
lazy import subprocess

from flashnn.system.home import Home


def start_module(module: str, home: Home) -> None:
    # -P, so that no module is taken from the folder that the user happens to be in.
    subprocess.Popen(
        [sys.executable, "-P", "-m", module, home.root],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
