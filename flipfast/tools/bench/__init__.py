"""The `bench` command: times the compiled extension beside pure Python."""
