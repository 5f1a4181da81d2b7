"""Find the widget, open it and type into it."""
