"""Work on the whole corpus. It runs in a child process, because in a request thread it would stall readers."""
