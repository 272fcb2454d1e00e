"""One race in a real game: the program `unstuck race --clients 1`, and the socket to it."""

import json
import os
import re
import shutil
import socket
import subprocess
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress

_COMMAND = ("race", "--clients=1", "--port=0", "--json", "--end-on-input")
_LOOPBACK = "127.0.0.1"
_LISTENING = re.compile(r"listening on UDP [\d.]+:(\d+)")
_MOST_BYTES = 4096
_BETWEEN_LOOKS_S = 0.5


class Game:
    """It runs until it is closed or dropped, and waits for each action for as long as it takes."""

    def __init__(self, arguments: Sequence[str]) -> None:
        program = shutil.which("unstuck")
        if program is None:
            raise RuntimeError(
                "real=True needs the program `unstuck` on the PATH, which pip does not install: "
                "run `cargo install --path .` in its source"
            )
        held = ExitStack()
        self.close = weakref.finalize(self, held.close)
        self._process = held.enter_context(
            subprocess.Popen(
                [program, *_COMMAND, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
        )
        held.callback(_ask_to_end, self._process)
        self._socket = held.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        self._socket.settimeout(_BETWEEN_LOOKS_S)
        self._said: list[str] = []
        self._final_damage: float | None = None
        port = self._await_port()
        # A pipe that nobody reads would stop the program once it is full.
        self._reader = threading.Thread(
            target=self._said.extend, args=[self._process.stderr], daemon=True
        )
        self._reader.start()
        self._socket.connect((_LOOPBACK, port))

    def exchange(self, message: str) -> str | float:
        """Return the state that answers a message, or once the car's race is over its damage."""
        if self._final_damage is None:
            state = self._ask(message)
            if state is not None:
                return state
            self._final_damage = self._await_result()
        return self._final_damage

    def _await_port(self) -> int:
        for line in self._process.stderr or ():
            if found := _LISTENING.match(line):
                return int(found[1])
            self._said.append(line)
        raise self._failure()

    def _ask(self, message: str) -> str | None:
        try:
            self._socket.send(message.encode())
            while (answer := self._receive()) == "***identified***":
                pass
        except ConnectionError:
            return None
        return None if answer == "***shutdown***" else answer

    def _receive(self) -> str | None:
        while True:
            try:
                return self._socket.recv(_MOST_BYTES).decode().rstrip("\0")
            except TimeoutError:
                if self._process.poll() is not None:
                    return None

    def _await_result(self) -> float:
        """SCR's last message is the same for a wreck, for the flag and for a game that crashed."""
        printed = "".join(self._process.stdout or ())
        self._reader.join()
        if self._process.wait() != 0:
            raise self._failure()
        return float(json.loads(printed)[0]["damage"])

    def _failure(self) -> RuntimeError:
        status, said = self._process.wait(), "".join(self._said).strip()
        return RuntimeError(f"`unstuck race` has ended with status {status}: {said}")


def _ask_to_end(process: subprocess.Popen[str]) -> None:
    """Have the program end the game and remove its copy, which `terminate` prevents on Windows.

    Closing the pipe is not enough, since a forked worker may hold it open too.
    """
    if process.stdin is not None:
        with suppress(OSError):  # It has ended by itself.
            os.write(process.stdin.fileno(), b"\n")
