"""Solves the wider family by linear algebra. The 4x4 job needs none of it."""
