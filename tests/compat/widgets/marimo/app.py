import marimo

app = marimo.App(app_title="Company assistant")


@app.cell
def _():
    import marimo as mo
    from say import say_async

    async def respond(messages, config):
        async for event in say_async(messages[-1].content):
            yield event.get("delta", "\n\n")

    chat = mo.ui.chat(respond)
    chat  # noqa: B018 (marimo shows a cell's last expression)
    return


if __name__ == "__main__":
    app.run()
