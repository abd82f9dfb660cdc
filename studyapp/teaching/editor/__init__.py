"""Editing the content folder in the browser."""
