"""Follow the requests and sockets that carry a question and its reply. Begin with listener.py."""
