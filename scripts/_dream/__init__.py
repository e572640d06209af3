"""What the signal-dreaming scripts share. Internal: the contract is the scripts' own output."""

VERSION = "2.0.0"
