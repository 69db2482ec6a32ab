"""Kernels for linear algebra, and for the searches among many solutions."""
