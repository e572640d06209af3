"""What OpenClaw's public commands say about this workspace, and its model. Nothing here changes the host."""
