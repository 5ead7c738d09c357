"""The parts behind the watcher: where to look, what was seen there, and which card is which."""
