"""A tree's decision regions on a slice of feature space."""
