"""What every writer shares, from opening the workspace to the commit."""
