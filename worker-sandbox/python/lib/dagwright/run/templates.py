"""Renders an operator's template fields, as Airflow does before it runs the operator."""

import ast
import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dagwright.host.guard import guard
from dagwright.host.sites import ROOT
from dagwright.host.stand_ins import StandIn
from dagwright.jinja.values import TemplateError, TemplateNotFound, Undefined, lacks
from dagwright.run.macros import DATE_FILTERS
from dagwright.sdk.params import Context, Deferred


def _as_literal(text: str) -> Any:
    try:
        return ast.literal_eval(ast.parse(text, mode="eval"))
    except (ValueError, SyntaxError, MemoryError):
        return text


@contextmanager
def in_field(name: str) -> Iterator[None]:
    try:
        yield
    except TemplateError as error:
        raise type(error)(f"{error}, in the template field {name}") from None


class Templates:
    def __init__(self, context: Context, folder: str) -> None:
        """`folder` is the Dag file's."""
        self._context = context
        self._dag = context["dag"]
        self._folder = folder
        self.file_endings = tuple(getattr(context["task"], "template_ext", ()))

    def render_fields(self, owner: Any, seen: set[int]) -> None:
        """What is `seen` is left alone: it has been rendered, or is a task's result."""
        for name in owner.template_fields:
            value = getattr(owner, name, None)
            with in_field(name):
                if value is None:
                    continue
                if callable(value) and owner is self._context["task"] and not isinstance(value, StandIn):
                    setattr(
                        owner, name, value(context=self._context, jinja_env=StandIn("jinja2.Environment"))
                    )
                else:
                    setattr(owner, name, self.render(value, seen))

    def render(self, value: Any, seen: set[int]) -> Any:
        if id(value) in seen or isinstance(value, StandIn):
            return value
        if isinstance(value, Deferred):
            return value.resolve(self._context)
        if isinstance(value, str):
            return self._render_text(self.load(value) if value.endswith(self.file_endings) else value)
        if isinstance(value, dict):
            return {key: self.render(item, seen) for key, item in value.items()}
        if isinstance(value, (list, tuple, set)):
            items = [self.render(item, seen) for item in value]
            if hasattr(value, "_fields"):
                return type(value)(*items)
            return (
                items if isinstance(value, list) else set(items) if isinstance(value, set) else tuple(items)
            )
        if hasattr(type(value), "template_fields") and not isinstance(value, type):
            seen.add(id(value))
            self.render_fields(value, seen)
        return value

    def _render_text(self, text: str) -> Any:
        dag = self._dag
        is_plain = not dag.jinja_environment_kwargs and not any(sign in text for sign in "{\r")
        outputs = [text.removesuffix("\n")] if is_plain else self._run_jinja(text)
        if not dag.render_template_as_native_obj or not text:
            return "".join(map(str, outputs))
        if len(outputs) == 1 and not isinstance(outputs[0], (str, Undefined)):
            return outputs[0]
        return _as_literal("".join(map(str, outputs))) if outputs else None

    def _run_jinja(self, text: str) -> list[Any]:
        # Imported here, so that Python starts no slower for it.
        from dagwright.jinja.rendering import Environment

        dag = self._dag
        settings = {"undefined": dag.template_undefined, **(dag.jinja_environment_kwargs or {})}
        filters = DATE_FILTERS | (dag.user_defined_filters or {})
        with guard.timing_own_code():
            return Environment(settings, dag.user_defined_macros or {}, filters, self.load).render(
                text, self._context
            )

    def _folder_for(self, given: str) -> str | None:
        """A path on the Airflow machine, such as /opt/airflow/dags/sql, is matched by its end in the project."""
        parts, own = given.strip("/").split("/"), self._folder.split("/")
        above = ["/".join(own[:depth]) for depth in range(len(own), ROOT.count("/") - 1, -1)]
        guesses = (posixpath.join(folder, *parts[at:]) for at in range(len(parts)) for folder in above)
        return given if os.path.isdir(given) else next(filter(os.path.isdir, guesses), None)

    def load(self, name: str) -> str:
        given = self._dag.template_searchpath or []
        places = [os.fspath(each) for each in ([given] if isinstance(given, (str, os.PathLike)) else given)]
        folders = [self._folder, *map(self._folder_for, places)]
        parts = name.split("/")
        for folder in filter(None, folders if ".." not in parts else ()):
            if os.path.isfile(path := posixpath.join(folder, *parts)):
                with open(path, encoding="utf-8") as file:
                    return file.read()
        if None in folders:
            lacks(f"the template folder {places[folders.index(None) - 1]}")
        is_command = name.endswith((".sh", ".bash"))
        hint = ". To run a script and not load it as a template, end the command with a space" * is_command
        raise TemplateNotFound(
            f"There is no file {name!r} beside the Dag file or in template_searchpath{hint}"
        )
