"""Consolidation by rules alone."""
