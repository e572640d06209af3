"""A stand-in for Telegram's Bot API on loopback, so that the host hears real senders: an owner, a guest, a group."""

import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gateway import wait_for

OWNER, GUEST, GROUP = 7, 8, -100
BOT = {"id": 1, "is_bot": True, "first_name": "Bot", "username": "garden_bot"}
_NUMBERS = itertools.count(1)  # across stand-ins, since the host remembers the last update that it took


class Telegram:
    def __init__(self):
        self.updates, self.sent = [], []
        telegram = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                result = telegram.answer(self.path.rpartition("/")[2], json.loads(body or "{}"))
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps({"ok": True, "result": result}).encode())

            do_GET = do_POST

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *_: None  # a host that stops hangs up in the middle of a poll
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.settings = {
            "botToken": "1:none",
            "apiRoot": f"http://127.0.0.1:{server.server_port}",
            "dmPolicy": "allowlist",
            "allowFrom": [str(OWNER), str(GUEST)],
            "groups": {"*": {"requireMention": False}},
            "streaming": {"mode": "off"},
        }

    def answer(self, method, asked):
        if method == "getUpdates":
            time.sleep(0.5)
            return [update for update in self.updates if update["update_id"] >= asked.get("offset", 0)]
        if method == "sendMessage":
            self.sent.append(asked["text"])
            return self.message(int(asked["chat_id"]), BOT, asked["text"])
        return {"getMe": BOT, "getWebhookInfo": {"url": ""}}.get(method, True)

    def message(self, chat_id, sender, text):
        chat = {"id": chat_id, "type": "supergroup" if chat_id < 0 else "private"}
        return {"message_id": next(_NUMBERS), "date": int(time.time()), "chat": chat, "from": sender, "text": text}

    def say(self, sender, text, chat=None):
        """Returns the bot's answer."""
        before = len(self.sent)
        message = self.message(chat or sender, {"id": sender, "is_bot": False, "first_name": f"User{sender}"}, text)
        self.updates.append({"update_id": message["message_id"], "message": message})
        return wait_for(f"an answer to {text!r}", lambda: self.sent[before:], seconds=240)[0]
