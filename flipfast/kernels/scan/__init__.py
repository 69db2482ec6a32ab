"""Kernels that turn text into packed boards."""
