"""attrs, which every Airflow has, as dataclasses. Its other names, such as `validators`, are stand-ins."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from dagwright.sdk.stub import LENIENTLY

NOTHING: Any = inspect.Parameter.empty


class Factory(NamedTuple):
    factory: Callable[..., Any]
    takes_self: bool = False


def _listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, (list, tuple)) else [given]


class _Field:
    """As `field()` gives it, with the decorators `default` and `validator`."""

    def __init__(self, default: Any = NOTHING, validator: Any = None, **options: Any) -> None:
        self.initial = Factory(options["factory"]) if options.get("factory") else default
        self.validators = _listed(validator)
        self.options = options
        self.name = self.alias = ""

    def default(self, method: Callable[..., Any]) -> Callable[..., Any]:
        self.initial = Factory(method, takes_self=True)
        return method

    def validator(self, method: Callable[..., Any]) -> Callable[..., Any]:
        self.validators.append(method)
        return method

    def parameter(self) -> inspect.Parameter:
        kind = inspect.Parameter
        how = kind.KEYWORD_ONLY if self.options.get("kw_only") else kind.POSITIONAL_OR_KEYWORD
        return inspect.Parameter(self.alias, how, default=self.initial)

    def fill(self, instance: object, value: Any) -> None:
        if isinstance(value, Factory):
            value = value.factory(instance) if value.takes_self else value.factory()
        if value is not NOTHING:
            for convert in _listed(self.options.get("converter")):
                value = convert(value)
            object.__setattr__(instance, self.name, value)


def _own_fields(cls: type, by_annotation: bool | None, kw_only: bool) -> dict[str, _Field]:
    marked = {name: each for name, each in vars(cls).items() if isinstance(each, _Field)}
    annotations = inspect.get_annotations(cls, **LENIENTLY)
    if by_annotation or (by_annotation is None and marked.keys() <= annotations.keys()):
        names = [name for name, kind in annotations.items() if "ClassVar" not in str(kind)]
        marked = {name: marked.get(name) or _Field(vars(cls).get(name, NOTHING)) for name in names}
    for name, each in marked.items():
        each.name, each.alias = name, each.options.get("alias") or name.lstrip("_")
        each.options.setdefault("kw_only", kw_only)
    return marked


def _initializer(fields: list[_Field]) -> Callable[..., None]:
    parameters = [each.parameter() for each in fields if each.options.get("init", True)]
    signature = inspect.Signature(sorted(parameters, key=lambda each: each.kind))

    def initialize(self: Any, /, *args: Any, **kwargs: Any) -> None:
        given = signature.bind(*args, **kwargs).arguments
        if hasattr(type(self), "__attrs_pre_init__"):
            self.__attrs_pre_init__()
        for each in fields:
            each.fill(self, given.get(each.alias, each.initial))
        for each in fields:
            for validate in each.validators:
                validate(self, each, getattr(self, each.name))
        if hasattr(type(self), "__attrs_post_init__"):
            self.__attrs_post_init__()

    return initialize


def define(cls: Any = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda cls: define(cls, **options)
    own = _own_fields(cls, options.get("auto_attribs"), options.get("kw_only", False))
    fields: dict[str, _Field] = {}
    for declared in (*(vars(base).get("__own_fields__", {}) for base in cls.__mro__[:0:-1]), own):
        # Unlike a dataclass's, a field that is declared again moves to the end.
        fields = {name: each for name, each in fields.items() if name not in declared} | declared
    cls.__own_fields__, cls.__attrs_attrs__ = own, list(fields.values())
    cls.__annotations__ = dict.fromkeys(own, Any)
    for name, each in own.items():
        shown, compared = (each.options.get(key, True) for key in ("repr", "eq"))
        setattr(cls, name, dataclasses.field(repr=shown, compare=compared))
    has_init = "__init__" in vars(cls) or not options.get("init", True)
    setattr(cls, "__attrs_init__" if has_init else "__init__", _initializer(cls.__attrs_attrs__))
    is_frozen = options.get("frozen") or any(_is_frozen(base) for base in cls.__bases__)
    kept = {key: options[key] for key in ("eq", "order", "repr", "unsafe_hash") if key in options}
    return dataclasses.dataclass(cls, init=False, frozen=is_frozen, **kept)


def _is_frozen(cls: type) -> bool:
    return getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)


def frozen(cls: Any = None, /, **options: Any) -> Any:
    return define(cls, **options | {"frozen": True})


def s(cls: Any = None, /, **options: Any) -> Any:
    return define(cls, **{"auto_attribs": False} | options)


def evolve(instance: Any, /, **changes: Any) -> Any:
    fields = [each for each in instance.__attrs_attrs__ if each.options.get("init", True)]
    return type(instance)(**{each.alias: getattr(instance, each.name) for each in fields} | changes)


NAMES: dict[str, Any] = {
    **dict.fromkeys(("define", "mutable", "dataclass"), define),
    **dict.fromkeys(("s", "attrs"), s),
    **dict.fromkeys(("field", "ib", "attrib"), _Field),
    "frozen": frozen,
    "evolve": evolve,
    "asdict": dataclasses.asdict,
    "Factory": Factory,
    "NOTHING": NOTHING,
}
