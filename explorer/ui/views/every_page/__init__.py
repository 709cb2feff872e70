"""What the shell draws around every page."""
