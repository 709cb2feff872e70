"""One script for each page. Each answers one question."""
