"""An editor's side of `venus debug`. Every message that it gets is checked against the protocol's schema."""

import json
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from jsonschema import Draft4Validator

PATIENCE = 60


@cache
def _definitions():
    file = next(each for each in distribution("debugpy").files if each.name == "debugProtocol.json")
    return json.loads(file.read_text("utf-8"))["definitions"]


@cache
def _validator(name):
    assert name in _definitions(), name
    return Draft4Validator({"$ref": f"#/definitions/{name}", "definitions": _definitions()})


def check(message):
    name = message.get("event") or (message["command"] if message["success"] else "error")
    _validator(name[0].upper() + name[1:] + message["type"].title()).validate(message)


class Editor:
    def __init__(self, root, env=None):
        self.root, self.frames, self.event = root, [], None
        self.output = {"stdout": "", "stderr": "", "console": ""}
        self._sent, self._inbox, self._unread = 0, queue.Queue(), []
        command = [sys.executable, "-m", "venus", "debug"]
        self.process = subprocess.Popen(command, cwd=root, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()

    def _read(self):
        try:
            with self.process.stdout as pipe:
                while header := pipe.readline():
                    length = int(header.removeprefix(b"Content-Length:"))
                    pipe.readline()
                    self._inbox.put(json.loads(pipe.read(length)))
        finally:
            self._inbox.put(None)

    def take(self, is_wanted):
        while not (found := next(filter(is_wanted, self._unread), None)):
            message = self._inbox.get(timeout=PATIENCE)
            assert message, f"it has ended, or written what is no message: {self.output}"
            check(message)
            if message.get("event") == "output":
                self.output[message["body"]["category"]] += message["body"]["output"].replace("\t", " ")
                if is_wanted(message):
                    return message
            else:
                self._unread.append(message)
        self._unread.remove(found)
        return found

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def attempt(self, command, **arguments):
        self._sent += 1
        body = json.dumps({"seq": self._sent, "type": "request", "command": command, "arguments": arguments}).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        return self.take(lambda message: message.get("request_seq") == self._sent)

    def ask(self, command, **arguments):
        response = self.attempt(command, **arguments)
        assert response["success"], response
        return response.get("body")

    def refusal(self, command, **arguments):
        response = self.attempt(command, **arguments)
        assert not response["success"], response
        return response["message"]

    def launch(self, *breakpoints, file="scripts/a.lua", errors=False, **options):
        self.ask("initialize", adapterID="venus")
        defaults = {} if "replay" in options else {"scene": "scenes/main.yaml", "frames": 3}
        self.ask("launch", **{"window": False, **defaults, **options})
        told = self.set_breakpoints(*breakpoints, file=file)
        self.ask("setExceptionBreakpoints", filters=["errors"] * errors)
        self.ask("configurationDone")
        return told

    def set_breakpoints(self, *breakpoints, file="scripts/a.lua"):
        listed = [{"line": each} if isinstance(each, int) else each for each in breakpoints]
        return self.ask("setBreakpoints", source={"path": str(self.root / file)}, breakpoints=listed)["breakpoints"]

    def stopped(self):
        """Waits for a stop, and gives its stack as in "a:3 a:8"."""
        event = self.take(lambda message: message.get("event") in ("stopped", "terminated"))
        assert event["event"] == "stopped", self.output["stderr"][-700:]
        self.event, self.frames = event["body"], self.ask("stackTrace", threadId=1)["stackFrames"]
        return " ".join(f"{Path(each['source']['path']).stem}:{each['line']}" for each in self.frames)

    def go(self, command):
        self.ask(command, threadId=1)
        return self.stopped()

    def scope(self, name):
        scopes = self.ask("scopes", frameId=self.frames[0]["id"])["scopes"]
        return next(each["variablesReference"] for each in scopes if each["name"] == name)

    def variables(self, reference, **span):
        listed = self.ask("variables", variablesReference=reference, **span)["variables"]
        return {each["name"]: each for each in listed}

    def value(self, expression, frame=0):
        return self.ask("evaluate", expression=expression, frameId=self.frames[frame]["id"])["result"]

    def finish(self):
        """Runs to the end, and gives the lines that were printed."""
        if self.event:
            self.set_breakpoints()
            self.ask("continue", threadId=1)
        event = self.take(lambda message: message.get("event") in ("stopped", "terminated"))
        assert event["event"] == "terminated", event
        return self.output["stdout"].splitlines()
