"""Stand-ins for `tailscale` and `cloudflared`, after the source of Tailscale 1.103 and cloudflared 2026.8.

Run as `tunnel_programs.py FOLDER PROGRAM ARGUMENT...`. Where the real program would carry traffic, this one becomes
an nginx on loopback, which sets the headers that the real service is documented to set. `state.json` in the folder
says how the service is today.
"""

import json
import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from deploy import local_nginx

FOLDER, PROGRAM, ARGUMENTS = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
NAME = "laptop.tail0.ts.net.test"


def state():
    return json.loads((FOLDER / "state.json").read_text())


def wait_until(condition):
    while not condition(state()):
        time.sleep(0.02)


def become_proxy(name, target, headers, most_in_flight=65535):
    site = f"""
    limit_conn_zone $server_name zone=in_flight:64k;
    server {{ listen 127.0.0.1:{state()["port"]} ssl default_server; ssl_reject_handshake on; }}
    server {{
        listen 127.0.0.1:{state()["port"]} ssl;
        server_name {name};
        ssl_certificate {FOLDER}/cert.pem;
        ssl_certificate_key {FOLDER}/key.pem;
        limit_conn in_flight {most_in_flight};
        limit_conn_status 429;
        location / {{
            proxy_pass {target};
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $http_connection;
            {"".join(f"proxy_set_header {header};" for header in headers)}
        }}
    }}"""
    (FOLDER / "pid").write_text(str(os.getpid()))
    sys.stdout.flush()
    os.execv(state()["nginx"], ["nginx", *local_nginx.arguments(FOLDER / "nginx", site)])


def tailscale():
    served = state().get("served", {})
    match ARGUMENTS:
        case ["status", "--json", "--peers=false"]:
            print('Warning: client version "1.103.0" != tailscaled server version "1.102.2"', file=sys.stderr)
            rights = {"https": None, "funnel": None} if state()["funnel"] else None
            node = {"DNSName": f"{NAME}." * state()["logged_in"], "Online": state()["network"], "CapMap": rights}
            running = "Running" if state()["switched_on"] else "Stopped"
            status = {"BackendState": running if state()["logged_in"] else "NeedsLogin", "Self": node, "Peer": None}
            print(json.dumps(status, indent=2), end="")
        case ["funnel", "status", "--json"]:
            print(json.dumps(served or None, indent=2))
        case ["funnel", flag, target] if flag.startswith("--https="):
            port = flag.removeprefix("--https=")
            if not state()["funnel"]:
                print("\nFunnel is off for this tailnet. Enable it at:\n\n         https://login.test/f/funnel\n")
                sys.stdout.flush()
                wait_until(lambda now: now["funnel"])
                print("Success.")
            if any(port in each.get("TCP", {}) for each in [served, *served.get("Foreground", {}).values()]):
                sys.exit(f"sending serve config: listener already exists for port {port}")
            if not state()["operator"]:
                sys.exit("sending serve config: Access denied: serve config denied\n\nUse 'sudo tailscale funnel'.")
            # From here on it waits for its daemon to end, and notices no `tailscale down` and no expired key.
            print(f"Available on the internet:\n\nhttps://{NAME}{f':{port}' * (port != '443')}/")
            print(f"|-- proxy {target}\n\nPress Ctrl+C to exit.")
            become_proxy(NAME, target, ["X-Forwarded-For $remote_addr"])
        case _:
            sys.exit(f"This would change the owner's settings, or is unknown: {ARGUMENTS}")


def cloudflared():
    def log(level, text):
        print(f"2026-08-20T10:00:00Z {level} {text}", file=sys.stderr, flush=True)

    assert ARGUMENTS[0] == "tunnel" and "--url" in ARGUMENTS
    if "TUNNEL_NAME" in os.environ or "--config" not in ARGUMENTS:
        sys.exit("This would run the owner's own tunnel.")
    log("INF", "A notice about terms of use (https://www.cloudflare.test/terms/)")
    log("INF", "Requesting new quick Tunnel on trycloudflare.com...")
    if not state()["cloudflare"]:
        sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.test/tunnel": no such host')
    name = f"words-{os.getpid()}.trycloudflare.test"
    for line in "+" + "-" * 70 + "+", f"|  {'A quick tunnel was made:':66}  |", f"|  https://{name:58}  |":
        log("INF", line)
    wait_until(lambda now: not now["slow"])
    if not state()["udp"] and "--protocol http2" not in " ".join(ARGUMENTS):
        log("ERR", 'Failed to dial a quic connection error="timeout: no recent network activity"')
        time.sleep(140)
    (FOLDER / "name exists at").write_text(str(time.time() + state()["name_after"]))
    log("INF", "Registered tunnel connection connIndex=0")
    if state()["forgotten"]:
        log("ERR", 'Register tunnel error from server side error="Unauthorized: Tunnel not found" connIndex=0')
    headers = ["CF-Connecting-IP $remote_addr", "X-Forwarded-For $proxy_add_x_forwarded_for"]
    become_proxy(name, ARGUMENTS[ARGUMENTS.index("--url") + 1], headers, most_in_flight=200)


with (FOLDER / "calls").open("a") as calls:
    print(PROGRAM, *ARGUMENTS, file=calls)
{"tailscale": tailscale, "cloudflared": cloudflared}[PROGRAM]()
