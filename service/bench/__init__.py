"""`upcard bench`: CPU time and memory, measured on the demo table."""
