"""What the camera saw lately, held in memory only, and only while `camera.keep_seconds` is set."""
