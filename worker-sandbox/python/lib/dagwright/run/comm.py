"""A try's side of the talk with its supervisor.

Python cannot wait for a reply. It goes on with the host's guess at it, or else is halted. Unless the guess was
right, it is run again from the start once the reply is there. The clock and the random numbers are the same
each time, so it takes the same course.
"""

import json
from typing import Any

import _host
from dagwright.host.guard import Halt, guard
from dagwright.host.process import clock

type Message = dict[str, Any]


class Waiting(Halt):
    """The try needs replies that have not come."""


class Comm:
    def __init__(self, replies: dict[str, Any] | None = None) -> None:
        self.is_open = replies is not None
        self.outputs: list[tuple[float, str]] = []
        """Each with its time in epoch milliseconds."""
        self._replies = replies or {}
        self._sent = 0
        self._known: dict[str, Message] = {}
        self._known_at = 0.0

    def emit(self, output: Message) -> None:
        if not guard.halted:
            self.outputs.append((round(clock.now * 1000, 3), json.dumps(output, allow_nan=False)))

    def tell(self, request: Message) -> None:
        """For a request whose reply says nothing."""
        if self.is_open:
            self._known.clear()
            self._send(request)

    def ask(self, request: Message) -> Message:
        return self.ask_all([request])[0]

    def ask_all(self, requests: list[Message]) -> list[Message]:
        """What was read at this very instant is not asked for again."""
        if self._known_at != clock.now:
            self._known.clear()
        keys = [json.dumps(request) for request in requests]
        unknown = {
            key: request for key, request in zip(keys, requests, strict=True) if key not in self._known
        }
        ids = {key: str(self._send(request)) for key, request in unknown.items()}
        guesses = {each: _host.guess_reply(key) for key, each in ids.items() if each not in self._replies}
        if ids:
            self.emit({"type": "wait", "guesses": guesses})
        for each, guess in guesses.items():
            self._replies[each] = (0, json.loads(guess or guard.halt(Waiting())))
        for key, each in ids.items():
            at, self._known[key] = self._replies[each]
            clock.move_to(max(clock.now, at / 1000))
        self._known_at = clock.now
        return [self._known[key] for key in keys]

    def fetch(self, request: Message) -> Message:
        """The scenario's answer to an HTTP request. It is never guessed at, since an answer may be used up."""
        key = str(self._sent)
        self.emit({"type": "fetch", "id": self._sent, "request": request})
        self.emit({"type": "wait", "guesses": {} if key in self._replies else {key: None}})
        self._sent += 1
        at, answer = self._replies.get(key) or guard.halt(Waiting())
        clock.move_to(max(clock.now, at / 1000))
        return answer

    def _send(self, request: Message) -> int:
        self.emit({"type": "frame", "frame": [self._sent, request]})
        self._sent += 1
        return self._sent - 1


comm = Comm()
