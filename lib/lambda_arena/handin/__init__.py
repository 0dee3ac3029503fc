"""Read, mend, run and score one notebook. The grader and the hand-in check share this."""
