"""Reading and overriding Blender's own data, in any supported version."""
