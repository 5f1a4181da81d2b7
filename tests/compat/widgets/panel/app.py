import os

import panel as pn
from say import say_async
from tornado.web import OutputTransform

pn.extension()


class NoCdn(OutputTransform):
    """Panel fetches icons from other hosts; keep the browser from asking for them."""

    def transform_first_chunk(self, status_code, headers, chunk, finishing):
        headers["Content-Security-Policy"] = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        return status_code, headers, chunk


async def respond(contents, _user, instance):
    message = None
    async for event in say_async(contents):
        if "break" in event:
            message = None
        elif event["delta"]:
            message = instance.stream(event["delta"], user=instance.callback_user, message=message)


port = int(os.environ["PORT"])
pn.serve(
    lambda: pn.chat.ChatInterface(callback=respond),
    title="Company assistant",
    address="127.0.0.1",
    port=port,
    websocket_origin=f"127.0.0.1:{port}",
    show=False,
    transforms=[NoCdn],
)
