"""Plans a camera's track over a whole shot."""
