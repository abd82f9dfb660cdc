"""Timed sittings in the form of the real exam."""
