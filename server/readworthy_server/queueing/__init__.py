"""Getting work from the database to Celery and back, and the processes that do it."""
