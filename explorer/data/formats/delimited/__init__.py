"""Text with a row on each line: CSV, TSV, columns between spaces, and Orange's .tab."""
