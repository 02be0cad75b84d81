"""The network of Rucks and Katzakis, which reacts to what is round it now and knows nothing of what comes next."""
