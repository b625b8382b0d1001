#!/usr/bin/env python3
"""Opens a page in headless Chromium, and does what the lines of standard input say.

usage: drive.py PAGE

    key NAME...      press keys, as a user would
    tab-to SELECTOR  press Tab until such an element has the focus
    wait-for SELECTOR
    type TEXT
    click SELECTOR   with the mouse, after scrolling to it
    reload           open the present address afresh
    size WIDE HIGH   of the window, in pixels
    scheme dark      the system's colour scheme
    do SCRIPT        evaluate it, and wait a frame for its events
    print SCRIPT     print an expression's value
    shot FILE        save a PNG of the window

An error in the page, or a request to the network, ends it with status 1.
"""
import base64
import json
import os
import signal
import sys
import tempfile
from pathlib import Path

KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
             "ArrowRight": 39, "ArrowDown": 40}
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1300,1000""".split()


class Browser:
    """The DevTools protocol over a pair of pipes: JSON messages, each ended by a NUL."""

    def __init__(self, profile):
        (its_input, self.output), (self.input, its_output) = os.pipe(), os.pipe()
        flags = FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        streams = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)]
        streams += [(os.POSIX_SPAWN_DUP2, old, new)
                    for old, new in [(its_input, 100), (its_output, 101), (100, 3), (101, 4)]]
        self.pid = os.posix_spawnp("chromium", ["chromium", *flags], os.environ, file_actions=streams)
        os.close(its_input)
        os.close(its_output)
        self.unread, self.session = b"", {}

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += os.read(self.input, 1 << 20) or sys.exit("Chromium has ended")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        url = message.get("params", {}).get("request", {}).get("url", "file:")
        if ("error" in message or "exceptionDetails" in message.get("result", {})
                or message.get("method") == "Runtime.exceptionThrown" or not url.startswith(("file:", "about:"))):
            sys.exit(text.decode())
        return message

    def send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.output, json.dumps(message).encode() + b"\0")

    def call(self, method, **params):
        self.send(method, **params)
        while "result" not in (message := self.receive()):
            pass
        return message["result"]

    def open(self, page):
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.call(domain + ".enable")
        self.go(page.resolve().as_uri())

    def go(self, url):
        self.call("Page.navigate", url=url)
        self.wait_until(f"location.protocol == '{url.split(':')[0]}:' && document.readyState == 'complete'")

    def wait_until(self, script):
        """The alarm in main ends a wait that is in vain."""
        while not self.value(script):
            pass

    def value(self, script):
        """Waits for a frame first, so that the events of the last key have been handled."""
        later = f"new Promise(requestAnimationFrame).then(() => ({script}))"
        reply = self.call("Runtime.evaluate", expression=later, awaitPromise=True, returnByValue=True)
        return reply["result"].get("value")

    def press(self, key):
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" * (key == "Enter"), **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def tab_to(self, selector):
        for _ in range(100):
            self.press("Tab")
            if self.value(f"document.activeElement.matches({json.dumps(selector)})"):
                return
        sys.exit(f"Tab does not reach {selector}")

    def click(self, selector):
        found = f"document.querySelector({json.dumps(selector)})"
        self.value(f"{found}.scrollIntoView({{block: 'center'}})")
        box = self.value(f"{found}.getClientRects()[0].toJSON()")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)

    def close(self):
        self.session = {}
        self.send("Browser.close")
        os.waitpid(self.pid, 0)


def obey(browser, command, rest=""):
    if command == "key":
        for key in rest.split():
            browser.press(key)
    elif command == "tab-to":
        browser.tab_to(rest)
    elif command == "wait-for":
        browser.wait_until(f"document.querySelector({json.dumps(rest)}) !== null")
    elif command == "type":
        browser.call("Input.insertText", text=rest)
    elif command == "click":
        browser.click(rest)
    elif command == "reload":
        address = browser.value("location.href")
        browser.go("about:blank")
        browser.go(address)
    elif command == "size":
        width, height = map(int, rest.split())
        browser.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                     deviceScaleFactor=1, mobile=False)
    elif command == "scheme":
        browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": rest}])
    elif command == "do":
        browser.value(rest)
        browser.value("0")
    elif command == "print":
        value = browser.value(rest)
        print(value if isinstance(value, str) else json.dumps(value))
    elif command == "shot":
        Path(rest).write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
    else:
        sys.exit(f"no command {command}")


def main():
    signal.alarm(120)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            browser.open(Path(sys.argv[1]))
            for line in sys.stdin:
                obey(browser, *line.strip().split(" ", 1))
        finally:
            browser.close()


if __name__ == "__main__":
    main()
