"""Shows on code that others wrote that Belay raises no false alarm, changes no result and does not hang."""
