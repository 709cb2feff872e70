"""The folder that holds `app.py`, `datasets/`, the lesson in `docs/` and `.streamlit/`."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_BUNDLE = _PACKAGE / "bundle"  # a wheel carries these inside the package

APP_FOLDER = _BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parent
