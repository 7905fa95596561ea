"""Runs a Python script in which `page` is a tab of headless Chromium, with a real mouse, keyboard and history.

    browse.py SCRIPT [ARGUMENT...]
"""
import base64
import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import unquote

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--remote-debugging-pipe",
         "--log-level=3", "--host-resolver-rules=MAP * ~NOTFOUND"]
# What the browser needs to know of a key to give it its default action.
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27}


class Page:
    def __init__(self, folder: str) -> None:
        # Chromium refuses to sandbox itself as root.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={folder}/profile"]
        # It speaks the DevTools protocol on the descriptors 3 and 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 <&- >&2', "sh", *flags],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        env={**os.environ, "HOME": folder})
        self.unread, self.calls, self.session, self.events = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Page.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(1400, 900)

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read1() or sys.exit("Chromium ended")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert message.get("method") != "Runtime.exceptionThrown" and "error" not in message, message
        self.events.append(message.get("method"))
        return message

    def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        return next(each for each in iter(self.receive, None) if each.get("id") == self.calls)["result"]

    def navigate(self, method: str, **params: Any) -> None:
        self.events.clear()
        self.call(method, **params)
        while not {"Page.loadEventFired", "Page.navigatedWithinDocument"} & set(self.events):
            self.receive()
        self.wait_for("document.readyState === 'complete'")
        self.settle()

    def evaluate(self, expression: str) -> Any:
        outcome = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in outcome, (expression, outcome)
        return outcome["result"].get("value")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + 60
        while not self.evaluate(condition):
            assert time.monotonic() < deadline, condition
            time.sleep(0.05)

    def settle(self) -> None:
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

    def open(self, name: str, fragment: str = "") -> None:
        self.navigate("Page.navigate", url=Path(name).absolute().as_uri() + fragment)

    def reload(self) -> None:
        self.navigate("Page.reload")

    def go(self, steps: int) -> None:
        history = self.call("Page.getNavigationHistory")
        self.navigate("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] + steps]["id"])

    def address(self) -> str:
        return unquote(self.evaluate("location.hash"))

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def theme(self, name: str) -> None:
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": name}])

    def texts(self, selector: str) -> list[str]:
        """Of the elements that are displayed."""
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})]"
                             ".filter(node => node.checkVisibility()).map(node => node.innerText ?? '')")

    def text(self, selector: str) -> str:
        return " | ".join(" ".join(each.split()) for each in self.texts(selector))

    def click(self, selector: str) -> None:
        place = self.evaluate(f"""{{ const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "nearest"}});
            const {{x, y, width, height}} = node.getBoundingClientRect();
            ({{x: x + width / 2, y: y + height / 2}}) }}""")
        self.settle()
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
        self.settle()

    def press(self, *keys: str, repeats: int = 0) -> None:
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = key if len(key) == 1 else "\r" * (key == "Enter")
            for count in range(1 + repeats):
                self.call("Input.dispatchKeyEvent", type="keyDown", text=text, autoRepeat=count > 0, **fields)
            self.call("Input.dispatchKeyEvent", type="keyUp", **fields)
        self.settle()

    def search(self, words: str) -> None:
        self.evaluate("document.activeElement.blur()")
        self.press("/", *words)

    def screenshot(self, name: str) -> None:
        Path(name).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def close(self) -> None:
        """Chromium ends when its pipe does."""
        self.process.stdin.close()
        self.process.wait()


def main() -> None:
    sys.argv.pop(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Page(folder)
        try:
            runpy.run_path(sys.argv[0], {"page": page})
        finally:
            page.close()


if __name__ == "__main__":
    main()
