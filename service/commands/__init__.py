"""One module for each `upcard` command, imported only when it runs."""
