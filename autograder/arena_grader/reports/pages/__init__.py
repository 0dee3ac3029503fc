"""The HTML pages that the grader writes: their templates, and the code that fills them in."""
