"""Work that has a process of its own, which nothing waits for."""

import os
import sys

from flashnn.home import Home


def start_module(module: str, home: Home) -> None:
    from subprocess import DEVNULL, Popen  # kept off the path to the first card

    # -P, so that no module is taken from the folder that the user happens to be in.
    Popen(
        [sys.executable, "-P", "-m", module, home.root],
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
