"""Says what lies where on the table, from frame to frame. See docs/internals/tracking.md."""
