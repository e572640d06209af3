"""What may be shown: `exclude`, forgotten texts and credentials. `screen` is the way in. Pure."""
