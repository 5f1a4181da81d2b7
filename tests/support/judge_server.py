"""A real server on loopback that speaks OpenAI's and Anthropic's protocols, and answers from a script."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from chatproof.model.judging import JudgeSettings

# A step of a script is the model's text, a Says, a Raw, or one of these.
HANG, TRICKLE, DROP, HALF = object(), object(), object(), object()
_PATHS = {
    "/v1/chat/completions": "openai",
    "/v1/messages": "anthropic",
    "/openai/deployments/ours/chat/completions": "openai",
}


def ruling(verdict, reason="It says so."):
    return json.dumps({"reason": reason, "verdict": verdict})


YES, NO = ruling("yes"), ruling("no", "It does not.")


@dataclass
class Says:
    """A message, with an answer for each of `texts`. `fields` go over those of the body."""

    texts: list
    ending: str | None = "usual"
    refusal: str | None = None
    fields: dict = field(default_factory=dict)


@dataclass
class Raw:
    status: int
    body: str = ""
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


@dataclass
class Request:
    headers: dict
    body: dict
    path: str

    @property
    def system(self):
        return self.body.get("system") or self.body["messages"][0]["content"]

    @property
    def data(self):
        return self.body["messages"][-1]["content"]


class JudgeServer:
    """Plays `script` step by step, and then repeats its last step. A function as a step is given the Request."""

    def __init__(self):
        self.script = [YES]
        self.requests = []
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.judge = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def base_url(self, provider):
        return f"{self.url}/v1" if provider == "openai" else self.url

    def settings(self, provider="openai", **keys):
        usual = {"provider": provider, "model": "judge-1", "baseURL": self.base_url(provider)}
        return JudgeSettings.model_validate(usual | keys)

    def next_step(self, request):
        with self._lock:
            self.requests.append(request)
            step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return step(request) if callable(step) else step


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        judge, provider = self.server.judge, _PATHS.get(self.path.partition("?")[0])
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request({name.lower(): value for name, value in self.headers.items()}, body, self.path)
        step = judge.next_step(request) if provider else Raw(404, "Not Found")
        with suppress(ConnectionError):
            if step is HANG:
                judge.closing.wait()
            elif step is TRICKLE:
                self._send(Raw(200), length=10**6)
                while not judge.closing.wait(0.02):
                    self.wfile.write(b" ")
            elif step is HALF:
                self._send(Raw(200, '{"choices": ['), length=1000)
            elif isinstance(step, Raw):
                self._send(step)
            elif step is not DROP:
                says = step if isinstance(step, Says) else Says([step])
                message = _completion(says) if provider == "openai" else _message(says)
                self._send(Raw(200, json.dumps({"id": "1", "model": body["model"]} | message | says.fields), {}))

    def _send(self, raw, length=None):
        content = raw.body.encode()
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": length or len(content)}.items():
            self.send_header(name, value)
        for name, value in raw.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _completion(says):
    ending = "stop" if says.ending == "usual" else says.ending
    messages = [{"role": "assistant", "content": text, "refusal": says.refusal} for text in says.texts]
    return {
        "object": "chat.completion",
        "choices": [{"index": index, "message": one, "finish_reason": ending} for index, one in enumerate(messages)],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }


def _message(says):
    thinking = {"type": "thinking", "thinking": YES, "signature": "0"}
    return {
        "type": "message",
        "role": "assistant",
        "content": [thinking, *({"type": "text", "text": text} for text in says.texts if text is not None)],
        "stop_reason": "end_turn" if says.ending == "usual" else says.ending,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
