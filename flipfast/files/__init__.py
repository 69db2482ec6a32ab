"""File input and output: compression, encodings, atomic writes and escaping."""
