"""From the scene to arrays: subjects, rigs and obstacles."""
