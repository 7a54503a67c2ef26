"""Looking after stored data: retention, deletion, backup and a reader's own copy."""
