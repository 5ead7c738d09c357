"""settings.toml: its keys, their checks and the file."""
