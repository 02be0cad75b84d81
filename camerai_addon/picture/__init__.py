"""What is in a camera's picture, and what is blocked from it."""
