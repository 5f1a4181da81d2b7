"""A bot that reads the file of a message."""

from aiohttp import web

from tests.compat.common import visit


async def read(request: web.Request) -> web.Response:
    file = (await request.post())["files"]
    return web.json_response({"text": visit.about_file(file.filename, file.file.read())})


def add_routes(app: web.Application) -> None:
    app.router.add_post("/read", read)
