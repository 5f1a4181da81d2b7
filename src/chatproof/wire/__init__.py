"""Read what a bot's server sends, for the browser and the backend channels alike.

Begin at decoder.py, which makes a reply of the events that framing.py cuts from a response. A known protocol is a row
in protocols.py, and any other is read by conventions.py.
"""
