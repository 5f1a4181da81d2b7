"""A bot for whole visits, which gets and sends activities as over Direct Line."""

import asyncio
import base64

from aiohttp import web

from tests.compat.common import visit

CARD = {
    "type": "AdaptiveCard",
    "version": "1.3",
    "body": [
        {"type": "Input.Text", "id": "order", "label": "Order number", "isRequired": True, "regex": "^A-\\d+$"}
        | {"errorMessage": "An order number begins with A-"},
        {"type": "Input.Date", "id": "bought", "label": "Bought on"},
        {"type": "Input.ChoiceSet", "id": "colour", "label": "Colour", "style": "expanded"}
        | {"choices": [{"title": colour, "value": colour.lower()} for colour in visit.COLOURS]},
        {"type": "Input.Toggle", "id": "box", "title": "I still have the box"},
    ],
    "actions": [{"type": "Action.Submit", "title": "Book it"}],
}


async def talk(request: web.Request) -> web.WebSocketResponse:
    socket, order = web.WebSocketResponse(), None
    await socket.prepare(request)

    async def say(**activity: object) -> None:
        await socket.send_json({"type": "typing"})
        await asyncio.sleep(0.3)
        await socket.send_json({"type": "message", **activity})

    async for message in socket:
        activity = message.json()
        text = activity.get("text") or ""
        if files := activity.get("attachments"):
            content = base64.b64decode(files[0]["contentUrl"].partition(",")[2])
            await say(text=visit.about_file(files[0]["name"], content))
        elif values := activity.get("value"):
            await say(text=visit.booked(values["order"], values["colour"]))
        elif "person" in text:
            await say(text=visit.PASSING_ON)
            await asyncio.sleep(visit.TAKES_OVER_AFTER_S)
            await say(text=visit.TAKEN_OVER, **{"from": {"id": "anna", "name": "Anna", "role": "bot"}})
        elif "form" in text:
            await say(attachments=[{"contentType": "application/vnd.microsoft.card.adaptive", "content": CARD}])
        elif "return" in text:
            await say(text=visit.ASKS_ORDER)
        elif not order:
            order, actions = text, [{"type": "imBack", "title": one, "value": one} for one in visit.COLOURS]
            await say(text=visit.ASKS_COLOUR, suggestedActions={"actions": actions})
        else:
            await say(text=visit.booked(order, text))
    return socket


def add_routes(app: web.Application) -> None:
    app.router.add_get("/visit.ws", talk)
