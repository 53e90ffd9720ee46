# One node on SQLite, behind Caddy for TLS. In this folder:
#   echo DOMAIN=games.example.org > .env && docker compose up --detach --build
#   docker compose exec shorewalk shorewalk-server owner      shows the owner's link
name: shorewalk

services:
  shorewalk:
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      SHOREWALK_PUBLIC_URL: https://${DOMAIN:?set DOMAIN to the name that points at this machine}/
      SHOREWALK_PRIVATE: "1"
      SHOREWALK_HOST: "::"
      SHOREWALK_TRUSTED_PROXY: 172.30.84.0/24 fd53:6877:616c:84::/64
      SHOREWALK_BACKUPS: /backups
    volumes: ["rooms:/data", "backups:/backups"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    # A stop waits up to 10 seconds for its backup, which is all the time that Docker would give it.
    stop_grace_period: 20s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: shorewalk:8440
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [shorewalk]
    restart: unless-stopped

networks:
  default:
    # Without it, players on IPv6 would not get in, or would all have the gateway's address. It needs Docker 27 or later.
    enable_ipv6: true
    ipam: { config: [{ subnet: 172.30.84.0/24 }, { subnet: "fd53:6877:616c:84::/64" }] }

volumes:
  rooms:
  backups:
  certificates:
