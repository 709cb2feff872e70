"""Numbers into pictures: DOT, SVG, Plotly figures and small panels of HTML."""
