"""Whether a tree is any good: its answers by threshold, its scores, and cross-validation."""
