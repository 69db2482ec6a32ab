"""Parsers for the text that describes a board, its symbols or its buttons."""
