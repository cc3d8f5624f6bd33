"""An event as read becomes an event ready to rate."""
