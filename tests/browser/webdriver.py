"""Debian's Firefox and WebKit, driven through the few WebDriver commands that one journey needs.

Playwright drives only its own builds of them. Selenium needs geckodriver, which Debian does not have, and
which only passes these same commands on to Firefox's Marionette port.
"""

import json
import re
import shutil
import socket
from contextlib import contextmanager
from functools import partial
from urllib.error import HTTPError
from urllib.request import Request

from tests import running
from tests.browser.driver import SETTLED
from tests.pca_server import watching

ARROW_RIGHT = "\ue014"
ESCAPE = "\ue00c"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the standard's key for an element's id
PATIENCE = 30  # seconds
eventually = partial(watching.eventually, seconds=PATIENCE)

# Each command's path in the standard, and its name in Marionette.
COMMANDS = {
    "url": "Navigate",
    "back": "Back",
    "refresh": "Refresh",
    "window/rect": "SetWindowRect",
    "execute/sync": "ExecuteScript",
    "element/{id}/click": "ElementClick",
    "element/{id}/value": "ElementSendKeys",
}

FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one
    # The server is asked for by its address. With no names and no proxy, Firefox cannot call home.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


class Refused(Exception):
    """The browser could not carry out a command."""


class Window:
    def __init__(self, send):
        self.send = send
        send("window/rect", width=1440, height=1000)

    def evaluate(self, expression, *arguments):
        return self.send("execute/sync", script=f"return {expression}", args=arguments)

    def settle(self):
        self.evaluate(f"({SETTLED})()")

    def find(self, selector, text=None, then="true"):
        """Waits for the first match, or the first that reads `text`, and evaluates `then` on that `part`."""
        first = f"""[...document.querySelectorAll(arguments[0])]
            .filter((part) => !arguments[1] || part.textContent === arguments[1])
            .slice(0, 1).map((part) => {then})"""
        return eventually(
            lambda: self.evaluate(first, selector, text),
            lambda: f"Waited for {text or 'anything'} in {selector}, and saw {self.texts(selector)}.",
        )[0]

    def click(self, selector, text=None):
        self.send("element/{id}/click", id=self.find(selector, text, then="part")[ELEMENT])

    def scroll_to(self, selector):
        self.find(selector, then="part.scrollIntoView({block: 'center'})")

    def type(self, selector, keys):
        """A file input takes a path."""
        self.send("element/{id}/value", id=self.find(selector, then="part")[ELEMENT], text=keys)

    def texts(self, selector):
        parts = "[...document.querySelectorAll(arguments[0])]"
        return self.evaluate(f"{parts}.map((part) => part.textContent)", selector)


def _home(folder):
    """So that a browser neither reads its user's settings nor leaves anything among them."""
    names = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    return dict.fromkeys(names, str(folder))


@contextmanager
def firefox(folder):
    program = running.required(
        shutil.which("firefox-esr") or shutil.which("firefox"),
        "Install Firefox (Debian: apt install firefox-esr).",
    )
    profile, log = folder / "profile", folder / "firefox.log"
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in FIREFOX_PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with running.launched(command, log, settings=_home(folder)):
        announced = profile / "MarionetteActivePort"
        port = int(eventually(lambda: announced.exists() and announced.read_text(), log.read_text))
        with (
            socket.create_connection(("127.0.0.1", port), 2 * PATIENCE) as link,
            link.makefile("rb") as replies,
        ):

            def receive():
                """A message is its length, a colon and JSON."""
                length = b""
                while (digit := replies.read(1)).isdigit():
                    length += digit
                assert length, f"Firefox has gone.\n{log.read_text()}"
                return json.loads(replies.read(int(length)))

            def ask(name, parameters):
                message = json.dumps([0, 0, f"WebDriver:{name}", parameters]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = receive()
                if error:
                    raise Refused(f"{error['error']}: {error['message']}")
                return result.get("value")

            receive()  # its greeting
            ask("NewSession", {})
            yield Window(lambda path, **parameters: ask(COMMANDS[path], parameters))


@contextmanager
def _screen(folder):
    """WebKitGTK cannot run without one."""
    log = folder / "xvfb.log"
    with running.launched(["Xvfb", "-displayfd", 1, "-screen", 0, "1440x1000x24"], log):
        number = eventually(lambda: re.search(r"^(\d+)\n", log.read_text(), re.MULTILINE), log.read_text)
        yield f":{number[1]}"


@contextmanager
def webkit(folder):
    running.required(
        shutil.which("WebKitWebDriver") and shutil.which("Xvfb"),
        "Install WebKitGTK's driver and a screen for it (Debian: apt install webkit2gtk-driver xvfb).",
    )
    port = running.free_port()
    command, log = ["WebKitWebDriver", f"--port={port}"], folder / "webkit.log"
    settings = _home(folder) | {"GDK_BACKEND": "x11", "NO_AT_BRIDGE": 1}
    with (
        _screen(folder) as screen,
        running.started(
            command, port, log, settings=settings | {"DISPLAY": screen}, probe="/status"
        ) as driver,
    ):

        def ask(path, parameters):
            request = Request(f"{driver.url}/{path}", json.dumps(parameters).encode())
            try:
                with running.DIRECT.open(request, timeout=2 * PATIENCE) as reply:
                    return json.load(reply)["value"]
            except HTTPError as error:
                raise Refused(error.read().decode()) from None

        session = ask("session", {"capabilities": {}})["sessionId"]
        yield Window(lambda path, id=None, **more: ask(f"session/{session}/{path.format(id=id)}", more))
