"""What keeps a student's code from hanging, prompting or flooding whatever runs it."""
