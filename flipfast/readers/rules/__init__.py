"""Reads the rules in a table's fields. columns.py applies those of --rule-column, and stated.py checks the others."""
