"""Assets, and the conditions over them that schedule a Dag."""

from typing import Any

from dagwright.host.refusals import refuse


class AssetCondition:
    def _record(self) -> dict[str, Any]:
        """As an `AssetCondition` of `core/graph/assets.ts`."""
        raise NotImplementedError

    def __and__(self, other: AssetCondition) -> AssetCondition:
        return AssetAll(self, other)

    def __or__(self, other: AssetCondition) -> AssetCondition:
        return AssetAny(self, other)


class AssetAll(AssetCondition):
    _op = "all"

    def __init__(self, *objects: AssetCondition) -> None:
        if not all(isinstance(each, AssetCondition) for each in objects):
            raise TypeError("A schedule that is a list or a condition may hold only assets")
        self.objects = objects

    def _record(self) -> dict[str, Any]:
        return {"op": self._op, "of": [each._record() for each in self.objects]}


class AssetAny(AssetAll):
    _op = "any"


class _Named(AssetCondition):
    def __init__(self, **names: str | None) -> None:
        for key, name in names.items():
            if name is not None and not (str(name).strip() and len(str(name)) <= 1500):
                refuse(ValueError(f"An asset's {key} cannot be blank, or have over 1,500 characters"), name)
        self._names = {key: str(name) for key, name in names.items() if name}

    def _record(self) -> dict[str, Any]:
        return self._names

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Named) and self._names == other._names

    def __hash__(self) -> int:
        return hash(tuple(self._names.values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={name!r}' for key, name in self._names.items())})"


class Asset(_Named):
    def __init__(
        self,
        name: str | None = None,
        uri: str | None = None,
        *,
        group: str = "asset",
        extra: dict[str, Any] | None = None,
        watchers: Any = (),
    ) -> None:
        if not name and not uri:
            raise TypeError("An Asset needs a name or a uri")
        self.name = name or uri
        self.uri = uri or name
        if str(self.uri).lower().startswith("airflow:"):
            refuse(ValueError("The scheme airflow is kept for Airflow's own assets"))
        if name is not None and (not isinstance(name, str) or name in ("self", "context")):
            refuse(ValueError("An asset's name must be text, and neither 'self' nor 'context'"), name)
        if not isinstance(group, str):
            refuse(ValueError("An asset's group must be text"), group)
        self.group = group
        self.extra = extra or {}
        self.watchers = watchers
        super().__init__(name=self.name, uri=self.uri)

    def _record(self) -> dict[str, Any]:
        return self._names | ({"watched": True} if self.watchers else {})

    @staticmethod
    def ref(*, name: str | None = None, uri: str | None = None) -> AssetCondition:
        if bool(name) == bool(uri):
            refuse(TypeError("Asset.ref() takes a name or a uri, and only one"))
        return _Named(name=name or None, uri=uri or None)


class AssetAlias(_Named):
    def __init__(self, name: str, *, group: str = "asset") -> None:
        self.name = name
        self.group = group
        super().__init__(alias=name)


class AssetWatcher:
    def __init__(self, name: str, trigger: Any) -> None:
        self.name = name
        self.trigger = trigger


class Metadata:
    def __init__(
        self, asset: Asset, extra: dict[str, Any] | None = None, alias: AssetAlias | None = None
    ) -> None:
        self.asset = asset
        self.extra = extra or {}
        self.alias = alias
