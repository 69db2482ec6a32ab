"""Reads a file, does a job on its boards, and passes the results on in order. Start with solve_file.py."""
