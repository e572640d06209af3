"""Markdown as blocks, words and pointers, and one file being edited. Pure: no disk and no clock."""
