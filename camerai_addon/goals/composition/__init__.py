"""A composed shot: the weighted constraints of a profile, and the solver for them."""
