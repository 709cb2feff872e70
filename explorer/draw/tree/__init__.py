"""The tree as a Graphviz diagram."""
