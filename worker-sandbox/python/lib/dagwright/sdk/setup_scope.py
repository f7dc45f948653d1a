"""`with setup_or_teardown:`, which puts the tasks made inside between a setup and its teardown."""

from typing import TYPE_CHECKING, Any

from dagwright.host.stand_ins import StandIn
from dagwright.sdk.dag import declaring
from dagwright.sdk.exceptions import AirflowException

if TYPE_CHECKING:
    from dagwright.sdk.operator import BaseOperator


def _partners(task: BaseOperator) -> list[BaseOperator]:
    """The nearest setups of a teardown, or teardowns of a setup."""
    ring = list(task._upstream if task.is_teardown else task._downstream)
    seen = {task, *ring}
    while ring:
        if found := [each for each in ring if (each.is_setup if task.is_teardown else each.is_teardown)]:
            return found
        ring = list(
            {each: None for near in ring for each in (*near._downstream, *near._upstream) if each not in seen}
        )
        seen.update(ring)
    return []


def _join(before: list[BaseOperator], after: list[BaseOperator]) -> None:
    for task in before:
        task.set_downstream(after)


class SetupScope:
    def __init__(self, task: BaseOperator) -> None:
        if not task.is_setup and not task.is_teardown:
            raise AirflowException("Only a setup or teardown task can be used in a with statement")
        if declaring.scopes and declaring.scopes[-1].by_teardown != task.is_teardown:
            StandIn("`with setup:` and `with teardown:` inside one another")._decides(None)
        self.by_teardown = task.is_teardown
        self.setups, self.teardowns = (
            (_partners(task), [task]) if task.is_teardown else ([task], _partners(task))
        )
        self._members: list[BaseOperator] = []
        self._takes_members = True
        declaring.scopes.append(self)

    def add_task(self, task: Any) -> None:
        if self._takes_members:
            self._members += task._nodes()

    def close(self) -> None:
        declaring.scopes.pop()
        work = [task for task in self._members if not task.is_setup and not task.is_teardown]
        _join(self.setups, [task for task in work if not task._upstream] or work[:1])
        _join([task for task in work if not task._downstream] or work[-1:], self.teardowns)
        if declaring.scopes:
            outer = declaring.scopes[-1]
            # In Airflow, the tasks that come after an inner block are left out of the outer one.
            outer._takes_members = False
            if outer.setups != self.setups:
                _join(outer.setups, self.setups)
            if outer.teardowns != self.teardowns:
                _join(self.teardowns, outer.teardowns)
