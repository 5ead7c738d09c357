"""Where `templates/` is, in a checkout or an installed wheel."""

from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_DATA = _ROOT / "upcard_data" if (_ROOT / "upcard_data").is_dir() else _ROOT

TEMPLATES = _DATA / "templates"
