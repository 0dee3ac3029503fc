"""Hides an optional package of jsonschema's, which costs each process that loads nbformat 3 seconds.

It validates IRIs, and no notebook holds one. CI's trial of the wheel runs with the real package.
"""

raise ImportError("hidden from the tests")
