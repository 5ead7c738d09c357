"""The long-running program: one thread owns the camera and the pipeline, and the rest read its state."""
