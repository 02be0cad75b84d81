"""The director: covers a scene with setups, and cuts between them."""
