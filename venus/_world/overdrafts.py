"""Takes objects from a mod that has more than its share of a limit which others have needed."""

from collections.abc import Callable
from functools import partial

from venus._features.feature import Context
from venus._scene.budget import Budget, cost
from venus._scene.graph import Graph
from venus._scene.node import Node


def settle_overdrafts(context: Context) -> None:
    graph = context.graph
    if graph.population.overdrawn:
        _settle(context, graph.population, "objects", lambda _: 1)
    if graph.budget.overdrawn:
        _settle(context, graph.budget, "host_memory", partial(_bytes_of, graph))


def _bytes_of(graph: Graph, node: Node) -> int:
    return cost(node.holdings()) + sum(graph.observers[each.kind].bytes_held(each) for each in node.components)


def _settle(context: Context, budget: Budget, limit: str, size_of: Callable[[Node], int]) -> None:
    graph, paid = context.graph, set()
    while (debt := budget.debt()) and debt[0] not in paid:
        account, due = debt
        paid.add(account)
        # What has another's object below it is the last to go.
        bearers = {above for node in graph.nodes.values() if node.owner != account for above in node.lineage()}
        own = [node for node in graph.nodes.values() if node.owner == account]
        slots: list[int] = []
        for node in sorted(own, key=lambda each: (each in bearers, -each.id)):
            if due <= 0:
                break
            doomed = graph.doom(node)
            due -= sum(size_of(graph.nodes[slot]) for slot in doomed)
            slots += doomed
        message = f"the {limit} limit is reached, and it has more than its share, so its newest objects are destroyed"
        context.journal.about_mod(context.options.accounts.mods[account], message, is_error=True)
        context.runtime.sweep(slots, last=True)
    budget.overdrawn = False
