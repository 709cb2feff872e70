"""The learner. Start with `grow.py`, then `split_search.py`."""
