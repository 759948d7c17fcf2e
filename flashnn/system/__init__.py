"""What every layer needs: the home, settings, files, errors and processes."""
