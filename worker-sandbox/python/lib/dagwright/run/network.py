"""Has the scenario answer what a task asks through `urllib`, as it answers a handler's `fetch`."""

import io
import json
from typing import Any

from dagwright.host.guard import guard
from dagwright.host.process import clock
from dagwright.host.stand_ins import StandIn, StandInUsed
from dagwright.run.comm import comm


class Unanswered(StandInUsed):
    def __init__(self, reason: str) -> None:
        super().__init__("urllib")
        self.args = (f'This task uses urllib, which {reason}. Add an answer under "http".',)


def _answer(_handler: Any, request: Any) -> Any:
    from email.message import Message
    from http import HTTPStatus
    from urllib.error import URLError
    from urllib.response import addinfourl

    if not StandIn.in_task or request.type not in ("http", "https"):
        return None
    asked = {
        "method": request.get_method(),
        "url": request.full_url,
        "headers": {name.lower(): str(value) for name, value in request.header_items()},
    }
    if isinstance(request.data, bytes):
        asked["body"] = request.data.decode(errors="replace")
    answer = comm.fetch(asked)
    reply = answer["reply"] if "reply" in answer else guard.halt(Unanswered(answer["unanswered"]))
    seconds = reply.get("seconds", 0)
    if isinstance(request.timeout, int | float) and seconds > request.timeout:
        clock.sleep(request.timeout)
        raise TimeoutError("timed out")
    clock.sleep(seconds)
    if "error" in reply:
        raise URLError(ConnectionError(reply["error"]))

    headers = Message()
    for name, value in reply.get("headers", {}).items():
        headers[name] = value
    if "content-type" not in headers:
        headers["content-type"] = "application/json" if "json" in reply else "text/plain"
    body = json.dumps(reply["json"]) if "json" in reply else reply.get("text", "")
    status = reply.get("status", 200)
    response: Any = addinfourl(io.BytesIO(body.encode()), headers, request.full_url, status)
    response.msg = response.reason = HTTPStatus(status).phrase if status in HTTPStatus else ""
    return response


def answer_urllib() -> None:
    """`urllib` is slow to import, so only a try whose code names it asks for this."""
    import urllib.request

    module: Any = urllib.request
    module.AbstractHTTPHandler.default_open = _answer
    module.install_opener(None)
