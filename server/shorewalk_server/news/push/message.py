"""A message's encrypted body (RFC 8291) and its headers (RFCs 8030 and 8292)."""

import hmac
import time
from base64 import b64decode
from functools import lru_cache
from typing import NamedTuple

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from py_vapid import jwt
from py_vapid.utils import b64urlencode

from shorewalk_protocol.errors import ErrorCode, Refused
from shorewalk_protocol.people import PushKeys

from ...owner.current_settings import public_key
from .addresses import Target

HOUR = 3600
# For how long a service keeps a message for a device that is switched off. In seconds.
TTL = 24 * HOUR
# Every payload is filled up to this many bytes, so that its length tells the service nothing. It holds the
# longest name and label. RFC 8030 allows 4,096, but Firefox on Android gets nothing much over 2,800.
PADDED_SIZE = 1536
# A token may last for 24 hours at most, and Apple wants it renewed no more than once an hour. These figures leave room
# for a clock that is 9 hours off, either way.
_TOKEN_RENEWED_EVERY, _TOKEN_LASTS = 3 * HOUR, 12 * HOUR


class DeviceKeys(NamedTuple):
    public: ec.EllipticCurvePublicKey
    auth: bytes


def read_keys(keys: PushKeys) -> DeviceKeys:
    """Decode and check a subscription's keys. Raises `Refused`."""
    try:
        point, auth = _from_base64(keys.p256dh), _from_base64(keys.auth)
        if (len(point), len(auth)) == (65, 16):
            return DeviceKeys(ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point), auth)
    except ValueError:
        pass
    raise Refused(ErrorCode.BAD_MESSAGE, "p256dh must be a P-256 key and auth 16 bytes, in base64url.", "bad-keys")


def encrypt(payload: bytes, keys: DeviceKeys) -> bytes:
    """Pad and encrypt a JSON payload. The padding is trailing spaces, since http_ece has none of its own."""
    single_use_key = ec.generate_private_key(ec.SECP256R1())
    padded = payload.ljust(PADDED_SIZE)
    return bytes(http_ece.encrypt(padded, private_key=single_use_key, dh=keys.public, auth_secret=keys.auth))


def headers(target: Target, keys: DeviceKeys, topic: str, private_key: bytes, contact: str) -> dict[str, str]:
    expires = int(time.time()) // _TOKEN_RENEWED_EVERY * _TOKEN_RENEWED_EVERY + _TOKEN_LASTS
    return {
        "Authorization": _authorization(private_key, target.origin, contact, expires),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(TTL),
        # At any lower urgency, a sleeping Android device gets the message only when it next wakes.
        "Urgency": "high",
        # The service can read the topic. Hashed with the device's secret, it shows neither the room nor who shares one.
        # Apple refuses one that is not whole base64.
        "Topic": b64urlencode(hmac.digest(keys.auth, topic.encode(), "sha256")[:24]),
    }


@lru_cache(maxsize=64)
def _authorization(private_key: bytes, origin: str, contact: str, expires: int) -> str:
    key = ec.derive_private_key(int.from_bytes(private_key), ec.SECP256R1())
    token = jwt.sign({"aud": origin, "exp": expires, "sub": contact}, key)
    return f"vapid t={token}, k={public_key(private_key)}"


def _from_base64(text: str) -> bytes:
    text = text.rstrip("=")
    return b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)
