"""What `upcard replay` can give besides the table: its progress, and the overlay as a video."""
