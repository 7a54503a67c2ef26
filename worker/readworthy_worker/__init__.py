"""Text to features to scores. No Flask and no database."""
