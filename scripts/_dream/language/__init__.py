"""Dates in prose. Pure: no disk and no clock."""
