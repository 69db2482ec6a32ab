"""Kernels for the commands `stats`, `check` and `generate`."""
