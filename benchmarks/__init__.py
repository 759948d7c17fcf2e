"""Speed and quality, measured beside baselines. `make bench` runs it all."""
