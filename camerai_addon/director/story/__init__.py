"""What happens in a scene, and what the audience needs to see of it."""
