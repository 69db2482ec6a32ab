"""Reads boards from CSV: rows.py splits the rows, header.py tells what each is, and parser.py makes records."""
