"""The moves that were made, beside the advice."""
