"""The app. Only this package imports Streamlit."""
