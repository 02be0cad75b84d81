"""The search for the cheapest track."""
