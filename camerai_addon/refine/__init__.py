"""A search over the whole shot that makes a proposed track safe and calm: route, relax, aim."""
