"""`arena build`: make each handout, and try it before anything is written."""
