# Three nodes on Redis, behind nginx on port 8080. In this folder:
#   touch .env && chmod 600 .env
#   printf 'PUBLIC_URL=http://games.example.org:8080/\nREDIS_PASSWORD=%s\n' "$(openssl rand -hex 16)" > .env
#   docker compose --file compose.cluster.yaml up --detach --build
#   docker compose --file compose.cluster.yaml exec node1 shorewalk-server owner      shows the owner's link
name: shorewalk-cluster

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  environment:
    SHOREWALK_STORE: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD to random letters and digits}@redis:6379/0
    SHOREWALK_PUBLIC_URL: ${PUBLIC_URL:?set PUBLIC_URL to the address that players open}
    SHOREWALK_PRIVATE: "1"
    SHOREWALK_TRUSTED_PROXY: 172.30.85.10
    SHOREWALK_DRAIN_SECONDS: "5"
    SHOREWALK_LOG_FORMAT: json
    SHOREWALK_BACKUPS: /backups
    # No port of a node is published, so only this network reaches the metrics.
    SHOREWALK_METRICS_HOST: 0.0.0.0
    SHOREWALK_METRICS_PORT: "9440"
  depends_on:
    redis: { condition: service_healthy }
  volumes: ["backups:/backups"]
  tmpfs: [/tmp]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  # A stop drains, and then waits up to 10 seconds for its backup.
  stop_grace_period: 25s
  restart: unless-stopped

services:
  # nginx looks a name up only when it starts, so each node keeps its address when it is replaced.
  node1:
    <<: *node
    networks: { default: { ipv4_address: 172.30.85.11 } }
  node2:
    <<: *node
    networks: { default: { ipv4_address: 172.30.85.12 } }
  node3:
    <<: *node
    networks: { default: { ipv4_address: 172.30.85.13 } }

  redis:
    image: redis:7
    command: [redis-server, /etc/redis.conf, --bind, 0.0.0.0, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: ["./redis.conf:/etc/redis.conf:ro", "rooms:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

  nginx:
    image: nginx:stable
    ports: ["8080:8080"]
    volumes:
      - ./nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./nginx/cluster.conf:/etc/nginx/site.conf:ro
    networks: { default: { ipv4_address: 172.30.85.10 } }
    # Docker's DNS would add each node's IPv6 address, and nginx would take that for a further node.
    extra_hosts: ["node1:172.30.85.11", "node2:172.30.85.12", "node3:172.30.85.13"]
    depends_on: [node1, node2, node3]
    restart: unless-stopped

networks:
  default:
    # Without it, players on IPv6 would not get in, or would all have the gateway's address. It needs Docker 27 or later.
    enable_ipv6: true
    ipam: { config: [{ subnet: 172.30.85.0/24, ip_range: 172.30.85.128/25 }, { subnet: "fd53:6877:616c:85::/64" }] }

volumes:
  rooms:
  backups:
