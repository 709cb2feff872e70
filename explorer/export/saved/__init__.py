"""Saved work: a ZIP of plain data. docs/saved-work.md describes it."""
