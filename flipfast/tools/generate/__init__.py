"""The `generate` command: makes boards at random, or lists them all."""
