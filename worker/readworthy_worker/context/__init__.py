"""What the models know about a comment beyond the papers' features: its padding, sources, neighbours and slot."""
