"""The import format: tables in CSV or JSON Lines. Nothing here touches the database."""
