"""What dream_audit.py checks, and the page that shows it."""
