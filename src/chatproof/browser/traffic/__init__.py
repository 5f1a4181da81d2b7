"""Follow the requests and sockets that carry a question and its reply."""
