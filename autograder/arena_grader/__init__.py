"""The instructor's tool behind the `arena` command."""
