"""From a pasted failure to its class."""
