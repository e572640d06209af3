"""What only run_guard.py needs: the two routes of a night, and the controls of the owner."""
