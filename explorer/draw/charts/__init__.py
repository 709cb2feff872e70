"""Plotly charts of scores, splits and columns."""
