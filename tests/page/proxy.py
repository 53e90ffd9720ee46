"""A bad connection between a page and its server."""

import json


class Proxy:
    """Stands between a page and the real server, and can lose what either sends, or rewrite what the server does."""

    def __init__(self, person):
        self.acts = []
        self.types = []
        self.losing_acts = self.losing_answers = False
        self.down = False
        self.rewrite = lambda frame: frame
        self.dead = set()
        self.sockets = []
        person.page.route_web_socket("**/ws", self._connect)

    def _connect(self, page_side):
        if self.down:
            self.dead.add(page_side)
        server_side = page_side.connect_to_server()
        self.sockets.append(page_side)

        def from_page(frame):
            message = json.loads(frame)
            self.sent(page_side, message)
            self.types.append(message["type"])
            if message["type"] == "act":
                self.acts.append(message)
            if page_side not in self.dead and not (self.losing_acts and message["type"] == "act"):
                server_side.send(frame)

        def from_server(frame):
            if page_side not in self.dead and not self.losing_answers:
                self.received(page_side, json.loads(frame))
                page_side.send(self.rewrite(frame))

        page_side.on_message(from_page)
        server_side.on_message(from_server)

    def sent(self, socket, message):
        """For a subclass: the page has sent this, though it may be lost."""

    def received(self, socket, message):
        """For a subclass: this reaches the page."""

    def kinds(self):
        """The type of each act, however often it was sent."""
        return list({act["id"]: act["action"]["type"] for act in self.acts}.values())

    def sendings(self, cell):
        return [act for act in self.acts if act["action"].get("cell") == cell]

    def sent_alike(self, cell, times):
        """Whether the move was sent at least so often, and always as the same request."""
        sendings = self.sendings(cell)
        return len(sendings) >= times and all(each == sendings[0] for each in sendings)

    def go_down(self):
        self.down = True
        self.sockets[-1].close()

    def restore(self):
        self.down = self.losing_acts = self.losing_answers = False
        self.sockets[-1].close()
