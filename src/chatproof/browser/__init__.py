"""The browser channel: a page object that reads a chat widget as a visitor sees it.

Begin with chat_page.py, the class that a team subclasses, and reader.py, which leads each turn through these steps:

session/     start the browser, and give each conversation a context of its own
finding/     find the widget, open it and type into it
traffic/     follow the requests and sockets that carry a question and its reply
reading/     decide which text on the screen is the reply
completion/  decide when the reply has ended, and how
actions/     fill in a form, send files, or wait for the next message
blocked/     tell that a log-in, a captcha or a refused request stands in the way
scripted/    answer in the backend's place, for `scripted_bot`
js/          the code that runs in the page: it describes what it sees, and Python decides; scripts.py loads it
"""
