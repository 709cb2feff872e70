"""Answers for single rows and for files of new ones."""
