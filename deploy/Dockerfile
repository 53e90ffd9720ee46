# From the root of the checkout: docker build -f deploy/Dockerfile -t shorewalk .
# Run it with --stop-timeout 20, since a stop waits up to 10 seconds for its backup.
# For the owner's link: docker exec CONTAINER shorewalk-server owner
FROM python:3.14-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY protocol protocol
COPY server server
COPY client client
RUN python -m venv --without-pip /opt/shorewalk \
    && pip --python /opt/shorewalk/bin/python install --no-cache-dir .

FROM python:3.14-slim
COPY --from=build /opt/shorewalk /opt/shorewalk
RUN useradd --uid 10001 --no-create-home --home-dir /data shorewalk \
    && install -d -o shorewalk -g shorewalk -m 700 /data /backups
ENV PATH=/opt/shorewalk/bin:$PATH \
    SHOREWALK_HOST=0.0.0.0 \
    SHOREWALK_PORT=8440 \
    SHOREWALK_PRIVATE=1 \
    SHOREWALK_STORE=/data/rooms.sqlite
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8440
HEALTHCHECK --interval=15s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['SHOREWALK_PORT']), timeout=4); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["shorewalk-server"]
