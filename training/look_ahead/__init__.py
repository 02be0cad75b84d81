"""Trains the network that looks ahead: the search teaches it, and PPO then improves on that."""
