"""One HTML file that says what a tree predicts, from what, and how well."""
