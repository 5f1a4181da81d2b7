from chatproof.cli import app

app(prog_name="chatproof")
