"""What keeps one shared server up: its memory, its queue for heavy work, and new code."""
