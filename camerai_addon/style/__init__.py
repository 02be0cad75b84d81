"""Learned styles, as in Burelli and Yannakakis: recorded from takes, learned, and chosen between in a bake."""
