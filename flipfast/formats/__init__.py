"""Files in and files out: bytes, the text grammar, tables, the fast lane and the answer writers."""
