"""Files, archives, tables and times, read as people really save them."""
