"""The types at the seams: compiled rules, packed boards, and what readers and engines hand on."""
