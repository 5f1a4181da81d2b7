from say import say_async
from shiny.express import ui

ui.page_opts(title="Company assistant", fillable=True, fillable_mobile=True)

chat = ui.Chat(id="chat")
chat.ui(greeting="Hello! How can I help you today?")


@chat.on_user_submit
async def respond(question: str):
    await chat.append_message_stream(event.get("delta", "\n\n") async for event in say_async(question))
