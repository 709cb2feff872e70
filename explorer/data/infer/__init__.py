"""From cells to typed columns: the header, the rows that hold data, numbers and dates."""
