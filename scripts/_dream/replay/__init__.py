"""Changes as exact edits, which can be recorded, wait, and be made or taken back on memory as it is later."""
