"""Marks and comments that people give: in spreadsheets, or in answer to a request."""
