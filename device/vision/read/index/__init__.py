"""Finds corner indices: a rank glyph and its suit pip."""
