"""Why a server ends a connection."""

from enum import IntEnum


class CloseCode(IntEnum):
    NORMAL = 1000
    PROTOCOL_ERROR = 1002
    INVALID_TEXT = 1007
    TOO_BIG = 1009
    SERVER_ERROR = 1011
    RESTARTING = 1012
    NO_HELLO = 4001
    UNRESPONSIVE = 4002
    FLOODING = 4003
    SIGNED_OUT = 4004
    SHUT_OUT = 4005
