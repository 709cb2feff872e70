"""Each page is a function from a table and choices to parts. Nothing here knows Streamlit."""
