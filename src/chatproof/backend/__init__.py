"""Talk to the widget's backend over HTTP or SignalR, with no browser.

Begin at backend.py, which gives out conversations (chat.py). Everything blocks on plain sockets, so that Locust can run
it too.
"""
