"""Opening the port, and telling the host where it can be reached."""

import errno
import io
import ipaddress
import socket
import sys
from contextlib import suppress

import click


def listen(host: str, port: int) -> list[socket.socket]:
    """A listening socket for each address that `host` stands for, all on one port."""
    sockets: list[socket.socket] = []
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        for family, address in dict.fromkeys((family, address[0]) for family, *_, address in found):
            both = address == "::" and socket.has_dualstack_ipv6()
            try:
                sockets.append(socket.create_server((address, port), family=family, dualstack_ipv6=both))
            except OSError as error:
                # `localhost` often names an IPv6 address on a machine that has none.
                if len(found) == 1 or error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    raise
            else:
                port = sockets[0].getsockname()[1]
        if not sockets:
            raise OSError(errno.EADDRNOTAVAIL, "no such address")
    except (OSError, UnicodeError) as error:
        for opened in sockets:
            opened.close()
        raise cannot_listen(error, host, port, "--port") from None
    return sockets


def cannot_listen(error: Exception, host: str, port: int, flag: str) -> click.ClickException:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        why = f"Port {port} is taken, perhaps by another Shorewalk server. Stop that, or choose another with {flag}."
    elif number == errno.EACCES:
        why = f"You may not listen on port {port}. Choose one above 1023 with {flag}."
    elif number == errno.EADDRNOTAVAIL or isinstance(error, socket.gaierror | UnicodeError):
        wider = ", or --lan for the home network" if flag == "--port" else ""
        why = f"{host!r} is not an address of this machine. Use 127.0.0.1{wider}."
    else:
        why = f"Cannot listen on {host} port {port}: {error}."
    return click.ClickException(why)


def web_address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def home_address() -> str | None:
    """This machine's address on the home network."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        # Nothing is sent. Connecting a datagram socket only picks the route, and this address is no one's.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(socket.gethostname())[2]
        return next((address for address in addresses if not ipaddress.ip_address(address).is_loopback), None)
    return None


def qr_code(text: str) -> str:
    import segno

    drawing = io.StringIO()
    blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make_qr(text).terminal(drawing, border=2, compact=blocks)
    if not blocks:
        return drawing.getvalue()
    # The blocks stand for the light squares, so they need to be light whatever the terminal's own colours are.
    return "".join(click.style(line, fg="bright_white", bg="black") + "\n" for line in drawing.getvalue().splitlines())
