"""The shortcut for whole messages, against websockets' own reading of the same bytes."""

from collections import Counter
from random import Random
from types import SimpleNamespace

from websockets.frames import Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from shorewalk_protocol.codecs import JSON, MSGPACK
from shorewalk_server.limits import Limits
from shorewalk_server.net.connection import Connection
from shorewalk_server.net.websocket.frame_reader import FrameReader
from tests.support.raw import BINARY, PING, TEXT, frame

LARGEST = 1000
# A message's bytes can look like a frame, and a read can hold just those.
DISGUISE = frame(TEXT, b"not a message")


def masked(rng, opcode, data, fin=True):
    """A frame with a real mask, whose length now and then takes more bytes than it needs."""
    width = max(rng.choices((0, 2, 8), (30, 1, 1))[0], 2 * (len(data) >= 126))
    length = bytes([0x80 | {0: len(data), 2: 126, 8: 127}[width]]) + (len(data).to_bytes(width) if width else b"")
    mask = bytes(4) if data == DISGUISE else rng.randbytes(4)
    return bytes([fin << 7 | opcode]) + length + mask + bytes(byte ^ mask[at % 4] for at, byte in enumerate(data))


def some_frames(rng):
    def data():
        size = rng.choice((0, 1, 40, 40, 125, 126, 300, LARGEST, None))
        if opcode == TEXT:
            return bytes(byte & 127 for byte in rng.randbytes(size or 0))
        return DISGUISE if size is None else rng.randbytes(size)

    opcode, luck = rng.choice((TEXT, BINARY)), rng.random()
    if luck < 0.03:
        whole = masked(rng, opcode, b"faulty")
        reserved, unmasked = bytes([whole[0] | 0x40]) + whole[1:], bytes([0x81, 6]) + b"faulty"
        too_large = masked(rng, opcode, bytes(LARGEST + 1))
        return rng.choice(([reserved], [unmasked], [too_large], [masked(rng, opcode, b"begun", False), whole]))
    if luck < 0.2:
        return [masked(rng, opcode, data()[:300], False), masked(rng, PING, b""), masked(rng, 0, data()[:300])]
    return [masked(rng, opcode, data())]


def reads_of(rng, frames):
    reads = [b""]
    for whole in frames:
        cut = max(0, whole.find(DISGUISE)) or rng.choices((0, rng.randrange(len(whole))), (4, 1))[0]
        reads[-1] += whole[:cut]
        reads += [whole[cut:]] if rng.random() < 0.2 else [whole[cut:], b""]
    return [bytearray(read) for read in reads if read]


def opened():
    return ServerProtocol(state=State.OPEN, max_size=LARGEST)


def by_websockets(sent):
    ws, messages, codec, parts = opened(), [], None, b""
    ws.receive_data(sent)
    for got in ws.events_received():
        if got.opcode is not Opcode.PING:
            codec, parts = {Opcode.TEXT: JSON, Opcode.BINARY: MSGPACK}.get(got.opcode, codec), parts + got.data
            if got.fin:
                messages.append((parts, codec))
                parts = b""
    return messages, ws.close_sent


def by_the_inbox(reads, ways):
    ws, messages = opened(), []
    session = SimpleNamespace(receive=lambda message, codec: messages.append((bytes(message), codec)))
    reader, context = FrameReader(ws, session), SimpleNamespace(limits=Limits(frame_bytes=LARGEST), uptime=0)
    connection = Connection(context, set())
    connection.session, connection._frame_reader = session, reader
    for read in reads:
        if ws.close_sent:
            break
        whole = connection._take_whole(read)
        ways[whole] += 1
        if not whole:
            reader.parse(read)
    return messages, ws.close_sent


def test_however_the_bytes_are_cut_the_messages_and_the_faults_are_the_same():
    ways, faults = Counter(), 0
    for seed in range(600):
        rng = Random(seed)
        frames = [each for _ in range(12) for each in some_frames(rng)]
        messages, close = by_websockets(b"".join(frames))
        assert by_the_inbox(reads_of(rng, frames), ways) == (messages, close), seed
        faults += close is not None
    assert min(ways[True], ways[False]) > 1000 and faults > 100
