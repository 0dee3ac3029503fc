"""`arena report --lecture`: a slide notebook on the mistakes that this class made."""
