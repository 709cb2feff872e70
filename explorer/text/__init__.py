"""Numbers into sentences and labels, and the escaping of users' text."""
