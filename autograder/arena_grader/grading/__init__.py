"""From `submitted/` to scores in the gradebook and graded notebooks in `autograded/`."""
