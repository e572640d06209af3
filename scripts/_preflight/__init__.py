"""`preflight.py --setup`: what is left to do on this host, and on the owner's word, doing it."""
