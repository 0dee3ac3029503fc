"""The course in other forms: a static site, lecture pages and a Gradescope bundle."""
