"""The `check` command: reads claimed answers and judges them."""
