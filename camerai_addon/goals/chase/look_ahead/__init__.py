"""The network that looks ahead: it knows where the target will go, and from where that will be seen."""
