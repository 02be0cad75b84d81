"""Plans a shot in the space of the train, car or lift that its subject is in."""
