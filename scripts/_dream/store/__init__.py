"""What is kept on disk between commands, and the one way to change it."""
