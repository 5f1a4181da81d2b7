"""Talk to the widget's backend, with no browser. All of it blocks on plain sockets, so that Locust can run it too."""
