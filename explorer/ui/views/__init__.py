"""The larger parts that pages are made of."""
