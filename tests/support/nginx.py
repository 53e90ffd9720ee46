"""A real nginx, set up by the files in deploy/nginx."""

import socket
import subprocess
from pathlib import Path

from deploy import local_nginx

from .programs import need_program
from .servers import free_port, wait_for


def certificate(folder, name="IP:127.0.0.1", days=30):
    """A self-signed certificate and its key. A client trusts it if SSL_CERT_FILE names it."""
    cert, key = Path(folder) / "cert.pem", Path(folder) / "key.pem"
    kind = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-days", str(days)
    subject = "-subj", "/CN=Shorewalk test", "-addext", f"subjectAltName={name}"
    command = [need_program("openssl"), "req", "-x509", *kind, *subject, "-out", cert, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


class Nginx:
    """Its `url` is known before it starts, for the servers' --public-url. Start it with `with nginx.over(...)`."""

    def __init__(self, folder, tls=None):
        """With `tls`, a certificate and its key, it is subpath.conf. Otherwise it is cluster.conf."""
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}/games/" if tls else f"http://127.0.0.1:{self.port}/"
        self.ws = f"ws{self.url.removeprefix('http')}ws"
        self.folder = Path(folder) / f"nginx-{self.port}"
        self.tls = tls

    def over(self, *servers, changes=None):
        """`changes` replaces text in the configuration, as a host might."""
        ports = [server.port for server in servers]
        if self.tls is None:
            self._site = local_nginx.cluster_site(self.port, (ports * 3)[:3])
        else:
            live = "/etc/letsencrypt/live/example.org"
            files = {f"{live}/fullchain.pem": str(self.tls[0]), f"{live}/privkey.pem": str(self.tls[1])}
            addresses = {"listen 443": f"listen 127.0.0.1:{self.port}", ":8440": f":{ports[0]}"}
            addresses["listen [::]:443 ssl;"] = ""
            self._site = local_nginx.changed("subpath.conf", files | addresses)
        for old, new in (changes or {}).items():
            assert old in self._site
            self._site = self._site.replace(old, new)
        return self

    def __enter__(self):
        command, log = [need_program("nginx"), *local_nginx.arguments(self.folder, self._site)], self.folder / "log"
        with log.open("ab") as file:
            self.process = subprocess.Popen(command, stdout=file, stderr=file)
        wait_for(lambda: self.process.poll() is not None or self._listens(), "nginx")
        assert self.process.poll() is None, log.read_text()
        return self

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
