"""Other ways to run a notebook whose layout or syntax errors may have cost it marks."""
