"""Dates, numbers and units in prose, with a table for each language. Pure: no disk and no clock."""
