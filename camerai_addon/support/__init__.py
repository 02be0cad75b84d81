"""What any part of the add-on may need: errors, progress, files and tables."""
