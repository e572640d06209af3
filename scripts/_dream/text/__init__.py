"""Pure text handling: nothing here touches the disk or the clock."""
