"""The HTTP edge: routes, streams, the overlay and pairing."""
