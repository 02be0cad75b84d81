"""A cut, in the formats that editors read."""
