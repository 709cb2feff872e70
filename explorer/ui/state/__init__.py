"""What a visitor has chosen. Nothing here draws."""
