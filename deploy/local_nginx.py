"""Run the files in nginx/ on this machine, as any user, with only addresses and paths changed."""

from pathlib import Path

FILES = Path(__file__).parent / "nginx"


def cluster_site(port: int, nodes: list[int]) -> str:
    addresses = {f"node{number}:8440": f"127.0.0.1:{node}" for number, node in enumerate(nodes, 1)}
    return changed("cluster.conf", {"listen 8080": f"listen 127.0.0.1:{port}", "listen [::]:8080;": "", **addresses})


def changed(name: str, changes: dict[str, str]) -> str:
    text = (FILES / name).read_text()
    for old, new in changes.items():
        if old not in text:
            raise ValueError(f"deploy/nginx/{name} no longer says {old}")
        text = text.replace(old, new)
    return text


def arguments(folder: Path, site: str) -> list[str]:
    """Write the configuration into `folder`. Return the arguments that run nginx as one process inside it."""
    scratch = "".join(f" {kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(changed("nginx.conf", {"http {": "http {" + scratch}))
    alone = "daemon off; master_process off; pid nginx.pid; error_log stderr;"
    return ["-e", "stderr", "-p", f"{folder.resolve()}/", "-c", "nginx.conf", "-g", alone]
