"""Look for the records that a conversation has left outside the chat, such as a lead in a CRM.

Begin at watch.py, which polls an endpoint or a function. paging.py reads all of an endpoint's pages, and counting.py
counts the records in them.
"""
