"""A stand-in for a push service and its browsers, on loopback. It runs in threads, so any test can use it.

    with PushService() as service:
        server = start_server("--push-origin", service.origin)
        tablet = service.device(welcome["push_key"])
        await ann.ok("subscribe", **tablet.subscription)
        tablet.answer(500, (429, {"Retry-After": "2"}), SILENCE)    # and from then on 201
        assert (await tablet.next_message()).json["what"] == "turn"    # or, with no event loop, wait_message()

None of the sender's libraries judges its work: PyJWT checks the VAPID token, and Node's http_ece decrypts.
A request that breaks the RFCs gets 400, and fails the test when the service closes.
"""

import asyncio
import json
import os
import re
import subprocess
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message as Headers
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from .programs import need_program
from .servers import PATIENCE, free_port, wait_for

DECRYPT = Path(__file__).parents[1] / "page" / "tools" / "decrypt-push.mjs"
# Answers, beside a status or a pair of a status and headers. The redirect leads to a path that nothing may ask for.
SILENCE, HANG_UP, ENDLESS_BODY = "silence", "hang up", "endless body"
REDIRECT = 307, {"Location": "/redirected"}


def base64url(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


@dataclass(frozen=True)
class Message:
    """`payload` is decrypted, and `at` is the `time.monotonic()` of its arrival."""

    payload: bytes
    body: bytes
    headers: Headers
    claims: dict
    push_key: str
    answer: object
    at: float

    @property
    def json(self):
        return json.loads(self.payload)


class Device:
    """One subscription. `requests` holds every try, and `messages` those that were answered with 201."""

    def __init__(self, origin, push_key):
        self.push_key = push_key
        self.path = f"/send/{os.urandom(16).hex()}?token=a%2b%3D"
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.endpoint = origin + self.path
        self.keys = {"p256dh": base64url(point), "auth": base64url(self.auth)}
        self.subscription = {"endpoint": self.endpoint, "keys": self.keys}
        self.requests = []
        self.answers = deque()
        self._taken = 0

    @property
    def messages(self):
        return [request for request in self.requests if request.answer == 201]

    def answer(self, *answers):
        """How its next requests are answered."""
        self.answers.extend(answers)

    def wait_message(self):
        """The first message that this has not yet returned."""
        wait_for(lambda: len(self.messages) > self._taken, "a push message")
        self._taken += 1
        return self.messages[self._taken - 1]

    async def next_message(self):
        return await asyncio.to_thread(self.wait_message)


class PushService:
    """Use it in a `with`. After `stop()` its port refuses connections, until `start()`."""

    def __init__(self):
        self._node = need_program("node")
        self._port = free_port()
        self.origin = f"http://127.0.0.1:{self._port}"
        self.devices, self.faults = {}, []

    def device(self, push_key=None):
        """Like a real subscription, one that is given the server's key answers any other with 403."""
        device = Device(self.origin, push_key)
        self.devices[device.path] = device
        return device

    def start(self):
        self._server = _Server(("127.0.0.1", self._port), _Handler)
        self._server.service, self._server.stopping = self, threading.Event()
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def stop(self):
        self._server.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        assert not self.faults

    def receive(self, path, headers, body):
        """The answer."""
        at = time.monotonic()
        assert path in self.devices, f"nobody has subscribed at {path}"
        device = self.devices[path]
        assert headers["Content-Encoding"] == "aes128gcm" and len(body) <= 4096 and headers["TTL"].isdigit()
        assert headers.get("Urgency", "normal") in ("very-low", "low", "normal", "high")
        assert re.fullmatch(r"[\w-]{1,32}", headers.get("Topic", "none"), re.ASCII)
        assert len(headers.get("Topic", "")) % 4 != 1, "Apple decodes the topic as base64"
        assert len(body) * 4 / 3 < 4000, (
            "Mozilla passes the body to Android as base64, in 4,096 bytes with its own fields"
        )
        push_key, claims = self._verify(headers["Authorization"])
        assert base64url(body[21:86]) != push_key, "the signing key must not be used to encrypt"
        payload = self._decrypt(device, body)
        answer = 403 if device.push_key not in (None, push_key) else device.answers.popleft() if device.answers else 201
        device.requests.append(Message(payload, body, headers, claims, push_key, answer, at))
        return answer

    def _verify(self, authorization):
        token, push_key = re.fullmatch(r"vapid t=([\w.-]+), ?k=([\w-]{87})", authorization).groups()
        key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_b64decode(push_key + "="))
        claims = jwt.decode(token, key, ["ES256"], audience=self.origin, options={"require": ["exp", "sub"]})
        assert claims["exp"] <= time.time() + 24 * 3600 and claims["sub"].startswith(("mailto:", "https://"))
        return push_key, claims

    def _decrypt(self, device, body):
        key = device.key.private_numbers().private_value.to_bytes(32)
        command = self._node, DECRYPT, key.hex(), device.auth.hex()
        ended = subprocess.run(command, input=body, capture_output=True, timeout=PATIENCE)
        assert ended.returncode == 0, f"has `make node-tools` been run?\n{ended.stderr.decode()}"
        return ended.stdout


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service, length = self.server.service, int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return  # The sender was killed.
        try:
            answer = service.receive(self.path, self.headers, body)
        except Exception as error:
            service.faults.append(repr(error))
            answer = 400
        with suppress(ConnectionError):
            self._reply(answer)

    do_GET = do_POST

    def _reply(self, answer):
        if answer == SILENCE:
            self.server.stopping.wait()
        elif answer == ENDLESS_BODY:
            self._begin(201, {})
            while not self.server.stopping.is_set():
                self.wfile.write(bytes(2**16))
        elif answer != HANG_UP:
            status, headers = answer if isinstance(answer, tuple) else (answer, {})
            self._begin(status, {"Content-Length": "0", **headers})

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
