"""What the commands other than `solve` do."""
