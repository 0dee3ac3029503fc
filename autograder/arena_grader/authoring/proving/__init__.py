"""`arena prove`: find out whether a problem's checks tell right answers from wrong ones."""
