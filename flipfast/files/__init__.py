"""Bytes in and bytes out, with no word of boards."""
