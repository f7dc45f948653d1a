import { expect, test } from "vitest";
import { inDag, problemsOf } from "./testing/python.ts";

// Each assertion also holds with attrs 26.1.
test.each([
  `@attrs.define
class Base:
    name: str
    size: int = attrs.field(default=1, kw_only=True)
    KIND: typing.ClassVar[str] = "k"
@attrs.define
class Job(Base):
    _zone: str
    tags: list = attrs.Factory(list)
job = Job("a", zone="z")
assert repr(job) == "Job(name='a', size=1, _zone='z', tags=[])"
assert job == Job("a", "z") and job.tags is not Job("a", "z").tags
assert attrs.asdict(attrs.evolve(job, size=2)) == {"name": "a", "size": 2, "_zone": "z", "tags": []}`,
  `@attr.s
class Job:
    size = attr.ib(converter=int)
    double = attr.ib()
    other: int = 0
    @double.default
    def _(self): return self.size * 2
    @size.validator
    def _(self, field, value):
        if value < 0: raise ValueError(field.name)
    def __attrs_post_init__(self): self.other = self.double + 1
assert Job("2").other == 5
try: Job(-1)
except ValueError as error: assert str(error) == "size"
else: assert False`,
  `@attrs.frozen
class Key:
    name: str
assert len({Key("a"), Key("a")}) == 1
try: Key("a").name = "b"
except AttributeError: pass
else: assert False`,
])("a class of attrs is real: %#", async (code) => {
  expect(await problemsOf(inDag(`import attr, attrs, typing\n${code}\nadd("a")()`))).toEqual([]);
});
