"""The edits language, and its commands applied to a draft of memory. Pure: no disk and no clock."""
