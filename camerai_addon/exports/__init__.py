"""What other programs read: an edit for editors, and cameras and labels for computer vision."""
