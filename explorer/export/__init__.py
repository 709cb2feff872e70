"""Files to take away: rules, code and spreadsheets."""
