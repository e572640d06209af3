"""A scripted model behind the chat-completions API. It records every request that the host sends.

A part is a generator: it yields a tool call, or a list of them, and is sent the result or results. What it returns is
its reply. It plays when its cue appears in a user message.
"""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# A request without tools is a compaction, and the host rejects a summary that lacks these sections.
SECTIONS = ("Decisions", "Open TODOs", "Constraints/Rules", "Pending user asks", "Exact identifiers")
SUMMARY = "\n".join(f"## {section}\nNone.\n" for section in SECTIONS)


class RefusalError(Exception):
    """Raised with an HTTP status and the provider's words, in place of a reply."""


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(piece.get("text", "") for piece in content)


class Request:
    def __init__(self, data):
        body, self.bytes = json.loads(data), len(data)
        self.messages, self.model, self.reply_tokens = body["messages"], body["model"], 10
        self.tools = [tool["function"]["name"] for tool in body.get("tools") or []]
        self.text = "\n".join(map(text_of, self.messages))

    def said_by(self, *roles):
        return [text_of(message) for message in self.messages if message["role"] in roles]

    @property
    def system(self):
        return "\n".join(self.said_by("system", "developer"))


class Turn:
    """One playing of a part: what the model received, and how it ended."""

    def __init__(self, cue, part):
        self.cue, self.part = cue, part
        self.requests, self.calls, self.results = [], [], []
        self.reply = self.error = self._steps = None
        self._ended = threading.Event()

    def answer(self, request):
        self.requests.append(request)
        try:
            if self._steps is None:
                self._steps = self.part(request)
                call = next(self._steps)
            else:
                results = request.said_by("tool")[len(self.results) - len(self.calls) :]
                self.results += results
                call = self._steps.send(results if self._asked_for_several else results[0])
        except StopIteration as end:
            self.reply = end.value or "Done."
        except Exception as error:
            self.reply, self.error = "The script failed.", error
        else:
            self._asked_for_several = isinstance(call, list)
            calls = call if self._asked_for_several else [call]
            self.calls += calls
            return calls
        self._ended.set()
        return self.reply

    @property
    def ended(self):
        return self._ended.is_set()

    def wait(self, seconds=600):
        assert self._ended.wait(seconds), f"no end to the turn {self.cue!r} after {len(self.requests)} requests"
        if self.error:
            raise self.error
        return self


def only_listen(_request):
    yield from ()


class Model:
    def __init__(self):
        self.requests = []
        self.without_tools = lambda request: None  # the reply to a request that has no tools, if it is not SUMMARY
        self._turns = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = Request(self.rfile.read(int(self.headers["Content-Length"])))
                request.connection = self.connection
                try:
                    status, kind, stream = 200, "text/event-stream", model._respond(request)
                except RefusalError as refusal:
                    status, kind = refusal.args[0], "application/json"
                    stream = json.dumps({"error": {"message": refusal.args[1]}})
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.end_headers()
                with suppress(ConnectionError):  # a caller that timed out
                    self.wfile.write(stream.encode())

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def expect(self, cue, part=only_listen):
        self._turns.append(Turn(cue, part))
        return self._turns[-1]

    def forget_cues(self):
        self._turns.clear()

    def _respond(self, request):
        self.requests.append(request)
        heard = "\n".join(request.said_by("user"))
        turn = next((turn for turn in self._turns if not turn.ended and turn.cue in heard), None)
        unscripted = "Noted." if request.tools else self.without_tools(request) or SUMMARY
        answer = turn.answer(request) if turn and request.tools else unscripted
        if isinstance(answer, str):
            delta, reason = {"content": answer}, "stop"
        else:
            functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in answer]
            calls = [
                {"index": at, "id": f"call{len(self.requests)}x{at}", "type": "function", "function": function}
                for at, function in enumerate(functions)
            ]
            delta, reason = {"tool_calls": calls}, "tool_calls"
        tokens = len(request.text) // 4
        usage = {"prompt_tokens": tokens, "completion_tokens": request.reply_tokens}
        chunks = (
            {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]},
            {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage},
        )
        head = {"id": f"reply{len(self.requests)}", "object": "chat.completion.chunk", "model": "scripted"}
        return "".join(f"data: {json.dumps({**head, **chunk})}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
