"""A teacher's own tables and lessons, and ours. docs/teaching.md describes them."""
