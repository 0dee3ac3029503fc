"""Sealed checks: the student's process only claims values, and the grader compares them."""
