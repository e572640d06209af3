"""What the owner can look up: the health of memory, as text or as a page, and its history."""
