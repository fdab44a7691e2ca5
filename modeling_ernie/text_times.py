"""Find the times of day in a text."""

MINUTE, HOUR, DAY = 60, 3600, 86_400
