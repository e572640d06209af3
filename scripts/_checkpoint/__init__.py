"""The working-state checkpoint, memory/CURRENT_STATE.md."""
