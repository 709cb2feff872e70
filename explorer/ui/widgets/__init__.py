"""Small controls and messages that know no page."""
