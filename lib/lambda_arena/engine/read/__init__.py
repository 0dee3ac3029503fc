"""From a student's files to cells, matched with those of the instructor's notebook."""
