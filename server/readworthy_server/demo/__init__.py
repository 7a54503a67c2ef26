"""`readworthy demo`: a simulated community in a home folder of its own, and a forum in which to read it."""
