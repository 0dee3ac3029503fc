"""The student's own check of the file that they are about to hand in."""
