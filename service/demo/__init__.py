"""A simulated dealer that renders camera frames."""
