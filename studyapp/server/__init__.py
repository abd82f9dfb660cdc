"""Running the site: serving, health, errors, limits, logs and backups."""
