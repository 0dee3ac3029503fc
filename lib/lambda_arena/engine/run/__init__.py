"""Running cells in another Python, and carrying on when that hangs or crashes."""
