"""The table as a plane: the cards themselves say how the camera looks at it."""
