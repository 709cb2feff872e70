"""What a visitor has chosen and uploaded, what follows from it, and what changes it."""
