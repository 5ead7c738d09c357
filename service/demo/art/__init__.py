"""Everything the demo table shows, drawn from outlines written here: no font or picture file is used."""
