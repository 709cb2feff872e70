"""What a visitor has chosen, and what is computed from it. Nothing here draws."""
