"""What a golfer does. The `golf` command is the interface; these modules are internal."""
