"""Variables and Connections. The environment is looked at first, as in Airflow."""

import json
import logging
import os
import re
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from dagwright.host.sites import sites
from dagwright.host.stand_ins import StandIn
from dagwright.run.comm import comm
from dagwright.sdk.exceptions import AirflowNotFoundException, AirflowRuntimeError

_NO_DEFAULT: Any = object()

variables: dict[str, str] = {}
"""Those that a file finds or sets as it is parsed. A task asks its supervisor."""

revealed: set[str] = set()
"""The passwords and secret Variables that this run has read, which Airflow masks in what it shows."""
_SECRET_NAME = re.compile(
    "password|passwd|passphrase|secret|token|api_?key|private_key|authorization", re.IGNORECASE
)


def masked(shown: Any) -> Any:
    """Of JSON."""
    if isinstance(shown, dict):
        return {key: masked(item) for key, item in shown.items()}
    if isinstance(shown, list):
        return [masked(item) for item in shown]
    for secret in sorted(filter(None, revealed), key=len, reverse=True) if isinstance(shown, str) else ():
        shown = shown.replace(secret, "***").replace(quote(secret, safe=""), "***")
    return shown


class Variable:
    @classmethod
    def get(cls, key: str, default: Any = _NO_DEFAULT, deserialize_json: bool = False) -> Any:
        text = os.environ.get(f"AIRFLOW_VAR_{key.upper()}")
        if text is None and comm.is_open:
            text = comm.ask({"type": "GetVariable", "key": key}).get("value")
        elif text is None:
            text = variables.get(key)
        if text is not None:
            if _SECRET_NAME.search(key):
                revealed.add(text)
            return json.loads(text) if deserialize_json else text
        if default is not _NO_DEFAULT:
            return default
        if not comm.is_open:
            hint = f"To give it a value, set AIRFLOW_VAR_{key.upper()} in .env."
            sites.note("stand-in", f"The Variable {key} is read as the file loads, and is a stand-in. {hint}")
            return StandIn(f"the Variable {key}")
        raise AirflowRuntimeError(f"There is no Variable {key!r}")

    @classmethod
    def set(cls, key: str, value: Any, description: str | None = None, serialize_json: bool = False) -> None:
        text = json.dumps(value, indent=2) if serialize_json else str(value)
        variables[key] = text
        comm.tell({"type": "PutVariable", "key": key, "value": text, "description": description})

    @classmethod
    def delete(cls, key: str) -> None:
        variables.pop(key, None)
        comm.tell({"type": "DeleteVariable", "key": key})


class ModelVariable:
    """`airflow.models.Variable`, which spells the default as Airflow 2 did."""

    set = Variable.set
    delete = Variable.delete

    @staticmethod
    def get(key: str, default_var: Any = _NO_DEFAULT, deserialize_json: bool = False) -> Any:
        try:
            return Variable.get(key, default_var, deserialize_json)
        except AirflowRuntimeError as error:
            raise KeyError(str(error)) from None

    @staticmethod
    def setdefault(
        key: str, default: Any, description: str | None = None, deserialize_json: bool = False
    ) -> Any:
        if (found := Variable.get(key, None, deserialize_json)) is not None:
            return found
        if default is None:
            raise ValueError(f"There is no Variable {key!r}, and None cannot be its default")
        Variable.set(key, default, description, deserialize_json)
        return default

    @staticmethod
    def update(key: str, value: Any, serialize_json: bool = False) -> None:
        Variable.set(key, value, serialize_json=serialize_json)


class Connection:
    conn_type = host = schema = login = password = port = extra = description = None

    def __init__(self, conn_id: str, **fields: Any) -> None:
        self.conn_id = conn_id
        vars(self).update(fields)
        revealed.add(str(self.password or ""))

    @classmethod
    def get(cls, conn_id: str) -> Any:
        if text := os.environ.get(f"AIRFLOW_CONN_{conn_id.upper()}"):
            return cls(conn_id, **(json.loads(text) if text.startswith("{") else _fields_of_uri(text)))
        if not comm.is_open:
            return StandIn(f"the Connection {conn_id}")
        reply = comm.ask({"type": "GetConnection", "conn_id": conn_id})
        if reply["type"] != "ConnectionResult":
            raise AirflowNotFoundException(f"There is no Connection {conn_id!r}")
        return cls(**reply)

    @property
    def extra_dejson(self) -> dict[str, Any]:
        return json.loads(self.extra) if isinstance(self.extra, str) else self.extra or {}

    def get_uri(self) -> str:
        user = ":".join(quote(part, safe="") for part in (self.login, self.password) if part)
        place = f"{self.host or ''}{f':{self.port}' if self.port else ''}{f'/{self.schema}' if self.schema else ''}"
        return f"{self.conn_type}://{f'{user}@' if user else ''}{place}"


def _fields_of_uri(text: str) -> dict[str, Any]:
    uri = urlsplit(text)
    names = {"host": uri.hostname, "login": uri.username, "password": uri.password, "schema": uri.path[1:]}
    fields = {name: unquote(value) for name, value in names.items() if value}
    return {
        **fields,
        "conn_type": uri.scheme,
        "port": uri.port,
        "extra": json.dumps(dict(parse_qsl(uri.query))),
    }


class BaseHook:
    log = logging.getLogger("airflow.task.hooks")

    @classmethod
    def get_connection(cls, conn_id: str) -> Any:
        return Connection.get(conn_id)
