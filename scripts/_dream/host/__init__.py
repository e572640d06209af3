"""What OpenClaw's public output says about writing this workspace. Nothing here changes the host.

`replies` runs and reads commands, `evidence` gathers the facts, `releases` says what each release does, `jobs` finds
the writers and `verdict` judges.
"""
