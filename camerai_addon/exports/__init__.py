"""What other programs read: a cut for editors, and cameras and labels for computer vision."""
