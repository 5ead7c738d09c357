"""The daemon, the web page, the text game and the commands. No import here is public."""
