"""`preflight.py --setup`: the commands that are left to run, filled in for this machine."""
