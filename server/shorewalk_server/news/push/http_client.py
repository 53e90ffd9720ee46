"""The HTTP client. Importing it is slow and reads the system's certificates, so that waits for the first message."""

import aiohttp
from yarl import URL


class HttpClient:
    def __init__(self) -> None:
        self._session = aiohttp.ClientSession(
            # The sender has a limit for each service. One for all would let a dead service use it up.
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "Shorewalk"},
            auto_decompress=False,
        )

    async def post(self, url: str, headers: dict[str, str], body: bytes) -> tuple[int, str]:
        """The answer's status and its `Retry-After`. Its body is never read, however long it is."""
        # `encoded` keeps the endpoint's escapes as they are.
        request = self._session.post(URL(url, encoded=True), headers=headers, data=body, allow_redirects=False)
        async with request as response:
            return response.status, response.headers.get("Retry-After", "")

    async def close(self) -> None:
        await self._session.close()
