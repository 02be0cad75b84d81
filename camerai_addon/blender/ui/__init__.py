"""What the window needs: verdicts and their remedies, the live preview, the overlay, and work in slices."""
