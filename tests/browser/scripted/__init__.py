from pathlib import Path

WIDGET = Path(__file__).with_name("widget.html").read_text(encoding="utf-8")
