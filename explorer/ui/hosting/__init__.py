"""What keeps one shared server up: its memory, uploads, scripts and new code."""
