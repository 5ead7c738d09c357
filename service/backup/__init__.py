"""The whole data folder in one zip file, and back."""
