"""Ray casts and clearances against a whole set, on Embree's trees or Blender's."""
