"""From a file to a typed table, and from a table to the rows that a tree learns from."""
