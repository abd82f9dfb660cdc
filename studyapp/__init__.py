"""Learn to diagnose Claude API failures."""
