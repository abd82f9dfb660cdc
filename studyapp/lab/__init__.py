"""A practice endpoint that fails on purpose, and grades the client that calls it."""
