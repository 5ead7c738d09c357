"""Says what lies where on the table, from frame to frame. docs/tracking.md describes the method."""
