"""The one way to ask for work: its cache, its place in the queue and its memory."""
