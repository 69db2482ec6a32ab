"""The syntax of CSV and JSON, with no knowledge of what a table means."""
