"""One blueprint for each group of routes in docs/api.md."""
