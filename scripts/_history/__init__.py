"""What transaction_list.py tells: the runs, one run's diff, and the records in words."""
