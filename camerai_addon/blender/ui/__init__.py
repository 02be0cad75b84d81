"""What the window needs: the overlay, and work in slices."""
