"""Checks of this device. Heavy imports stay inside the checks, since a broken one is a finding."""
