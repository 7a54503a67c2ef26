"""The API, dashboard, store, importers and command line."""
