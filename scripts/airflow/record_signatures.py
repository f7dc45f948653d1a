"""Writes down the names, arguments, types and template fields of the Airflow that runs this script."""

import importlib
import inspect
import json
import pkgutil
import re
from types import ModuleType
from typing import Any

from own_home import SANDBOX

# isort: split
import airflow
import attrs
from airflow import sdk
from airflow.providers import standard
from airflow.providers.common.sql.operators import sql
from airflow.sdk.bases.operator import BASEOPERATOR_ARGS_EXPECTED_TYPES, OPERATOR_DEFAULTS
from airflow.sdk.definitions.context import KNOWN_CONTEXT_KEYS


def standard_modules() -> list[ModuleType]:
    """Those that Dag files import from."""
    found = pkgutil.walk_packages(standard.__path__, f"{standard.__name__}.")
    names = [each.name for each in found if re.search(r"standard\.(operators|sensors|triggers)\b", each.name)]
    return [standard, *map(importlib.import_module, names)]


def names_in(module: ModuleType) -> str:
    submodules = [each.name for each in pkgutil.iter_modules(getattr(module, "__path__", []))]
    own = sdk.__all__ if module is sdk else dir(module)
    return " ".join(sorted({name for name in (*own, *submodules) if name[0] != "_"}))


def parameters(cls: type) -> dict[str, Any]:
    """With their defaults."""
    each = list(inspect.signature(cls.__init__).parameters.values())[1:]
    return {one.name: one.default for one in each if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}


def lineage(cls: type) -> list[type]:
    return [
        each for each in cls.__mro__ if issubclass(each, sdk.BaseOperator) and each is not sdk.BaseOperator
    ]


def arguments(cls: type) -> list[str]:
    return sorted(
        {name for each in lineage(cls) for name in parameters(each)} - set(parameters(sdk.BaseOperator))
    )


def required(cls: type) -> list[str]:
    """Found by calling it, since a class may fill in what its parent requires."""
    names: list[str] = []
    while True:
        try:
            cls(task_id="probe", **dict.fromkeys(names, required))
        except Exception as error:
            if str(error).startswith("missing keyword argument"):
                missing = set(re.findall(r"'(\w+)'", str(error))).difference(names)
                if missing:
                    names += sorted(missing)
                    continue
        return names


def templates(cls: Any) -> dict[str, str]:
    return {
        "templateFields": " ".join(sorted(cls.template_fields)),
        "templateExt": " ".join(cls.template_ext),
    }


def signature(cls: type) -> dict[str, Any]:
    defaults = {name: value for each in lineage(cls)[::-1] for name, value in parameters(each).items()}
    return {
        "bases": " ".join(each.__name__ for each in lineage(cls)[1:]),
        "takes": " ".join(arguments(cls)),
        "needs": " ".join(required(cls)),
        "defaults": {name: value for name, value in defaults.items() if isinstance(value, str | int | float)},
    } | templates(cls)


def operators_of(module: ModuleType) -> dict[str, type]:
    return {
        name: cls
        for name, cls in vars(module).items()
        if inspect.isclass(cls) and cls.__module__ == module.__name__ and issubclass(cls, sdk.BaseOperator)
    }


def type_names(types: Any) -> str:
    return " ".join(each.__name__ for each in (types if isinstance(types, tuple) else [types]))


def dag_types() -> dict[str, str]:
    found = {}
    for field in attrs.fields(sdk.DAG):
        inner = getattr(field.validator, "validator", field.validator)
        for validator in getattr(inner, "_validators", [inner]):
            if field.init and hasattr(validator, "type"):
                found[field.name] = type_names(validator.type)
    return found


def members(bare: Any) -> dict[str, Any]:
    """The public names of an object that was given nothing, and the values of those that are plain."""
    names = [name for name in dir(bare) if not name.startswith("_")]
    values = {name: getattr(bare, name, None) for name in names if name in parameters(type(bare))}
    plain = {name: each for name, each in values.items() if isinstance(each, str | int | list | dict)}
    return {"has": " ".join(names), "defaults": plain}


def main() -> None:
    modules = standard_modules()
    operators = {
        name: cls for module in modules for name, cls in operators_of(module).items() if name[0] != "_"
    }
    dag = sdk.DAG("bare")
    record = {
        "airflow": airflow.__version__,
        "modules": {module.__name__: names_in(module) for module in (sdk, *modules)},
        "dag": {"takes": " ".join(parameters(sdk.DAG)), "types": dag_types()} | members(dag),
        "group": members(dag.task_group),
        "task": {
            "takes": " ".join(parameters(sdk.BaseOperator)),
            "unmappable": " ".join(sorted(OPERATOR_DEFAULTS)),
            "types": {name: type_names(types) for name, types in BASEOPERATOR_ARGS_EXPECTED_TYPES.items()},
        }
        | members(sdk.BaseOperator(task_id="bare", dag=dag)),
        "operators": {name: signature(cls) for name, cls in sorted(operators.items())},
        "sqlOperators": {name: templates(cls) for name, cls in sorted(operators_of(sql).items())},
    }
    (SANDBOX / "signatures.json").write_text(json.dumps(record, indent=2) + "\n")
    keys = SANDBOX.parents[1] / "core/python/context-keys.json"
    keys.write_text(json.dumps(sorted(KNOWN_CONTEXT_KEYS), indent=2) + "\n")


main()
