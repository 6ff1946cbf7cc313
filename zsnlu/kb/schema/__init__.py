"""What each column holds: amounts, dates, schedules, lists, places and prose."""
