"""The sets that policies are trained and evaluated in. Lengths are metres."""
