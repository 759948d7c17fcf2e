"""Speed and quality, measured beside baselines. `make bench` runs it all."""

from flashnn.cli import tune_process

tune_process()  # for what is timed in this process
