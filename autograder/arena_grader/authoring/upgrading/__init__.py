"""`arena upgrade`: bring a new release's files into a course."""
