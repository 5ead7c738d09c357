"""Pages, messages and index templates. Only the script that makes the index templates is code."""
