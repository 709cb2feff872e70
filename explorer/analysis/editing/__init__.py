"""Splits and trees that the user makes."""
