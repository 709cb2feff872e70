"""scikit-learn's tree: fit it, convert it to ours, and explain where the two differ."""
