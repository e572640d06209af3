"""Whether a candidate may become memory. `rules` lists the checks. Pure: no disk and no clock."""
