"""What a dream learns from, besides the daily logs. Sources are read and never written."""
