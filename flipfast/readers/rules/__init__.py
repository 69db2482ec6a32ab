"""Reads the rules in a table's fields. Start with nearest.py, which decides which of them hold for a level."""
