"""Numbers into words, DOT, SVG and Plotly figures. Nothing here knows of Streamlit."""
