"""What only self_test.py needs."""
