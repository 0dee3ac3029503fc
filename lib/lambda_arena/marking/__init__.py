"""From a student's files to cells and scores. The grader and the hand-in check share this."""
