"""What is in the scene, as arrays."""
