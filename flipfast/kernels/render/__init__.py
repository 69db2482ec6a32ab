"""Kernels that turn answers into text."""
