"""Stands between one client and its codec, and checks all that the client is told against the history."""

import asyncio

from shorewalk_protocol.errors import TRY_AGAIN
from shorewalk_protocol.pushes import Update
from shorewalk_protocol.replies import Created, Done, Error

from .history import require, timeless
from .meaning import is_unchanged


class Witness:
    def __init__(self, name, codec, history, note):
        self._name, self._codec, self._history, self._note = name, codec, history, note
        self._requests, self._sent_at = {}, {}
        self._shown, self._done = {}, {}
        self._time = asyncio.get_running_loop().time

    def encode(self, request):
        frame = self._codec.encode(request)
        self._requests[request["id"]] = request, frame
        self._history.requests[request["id"]] = request
        self._note(self._name, "asks:", request)
        return frame

    def sent(self, frame):
        self._history.seen["requests sent again"] += frame in self._sent_at
        self._sent_at[frame] = self._time()

    def decode_from_server(self, frame):
        message = self._codec.decode_from_server(frame)
        self._note(self._name, "hears:", message)
        if isinstance(message, Update):
            self._updated(message)
        elif isinstance(message, Done):
            self._acknowledged(message, *self._requests[message.id])
        elif isinstance(message, Created):
            first = self._history.versions.get(message.room)
            codes = message.codes.play, message.codes.watch, message.recovery
            require(first and first[0].door.first == codes, "what is acknowledged is stored", message)
        elif isinstance(message, Error):
            self._refused(message)
        return message

    def _updated(self, update):
        room, version = update.room, update.version
        require(timeless(update.view) == self._history.view(room, version), "what is shown is stored", update)
        require(version >= self._shown.get(room, 0), "versions never fall", version, "after", self._shown.get(room))
        self._shown[room] = version

    def _acknowledged(self, done, request, frame):
        history, room = self._history, request["room"]
        version, stored_at = history.stored.get(done.id, (None, None))
        if not require(version == done.version, "what is acknowledged is stored", done, "but it made", version):
            return
        require(version > self._done.get(room, 0), "acts take effect in order", done)
        self._done[room] = version
        history.seen["acts acknowledged"] += 1
        history.seen["acts answered from a receipt"] += stored_at < self._sent_at[frame]
        # Not by the receipt alone: the table itself must show it.
        before, after, action = history.view(room, version - 1), history.view(room, version), request["action"]
        if action["type"] == "place":
            require(after.moves == (*before.moves, action["cell"]), "what is acknowledged is stored", action, after)
        elif action["type"] in ("put", "lift"):
            placement = after.pieces[action["piece"]]
            require((placement and placement.dog) == action.get("dog"), "what is acknowledged is stored", action, after)

    def _refused(self, error):
        require(error.reason != "server-fault" and error.code != "bad-message", "the server makes no mistake", error)
        if error.code in TRY_AGAIN or error.reason == "receipt-gone" or error.id not in self._requests:
            return
        request, frame = self._requests[error.id]
        if error.id in self._history.stored:
            stored_at = self._history.stored[error.id][1]
            require(stored_at >= self._sent_at[frame], "an act that was played is not refused", error)
        if error.code == "stale":
            since_seen, action = self._history.versions[request["room"]][request["version"] - 1 :], request["action"]
            no_offer = action["type"] == "answer" and not getattr(since_seen[0].table, "offer", None)
            require(no_offer or not is_unchanged(since_seen, action), "only an old view is stale", error)
            self._history.seen["acts refused as stale"] += 1
