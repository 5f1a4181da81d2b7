"""Find the widget, open it and type into it. Begin with finder.py, and then widget.py."""
