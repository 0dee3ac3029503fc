"""`arena rules`: change a number everywhere that it stands."""
