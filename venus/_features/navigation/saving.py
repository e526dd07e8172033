"""Agents to a save and back."""

from venus._base.errors import Refusal
from venus._features.navigation.components import NAV_AGENT
from venus._features.navigation.measures import Profile
from venus._features.navigation.routes import Planner, Route
from venus._features.navigation.state import AgentState, NavigationState, RouteState
from venus._features.navigation.steering import STAGE, WORKING, Stage
from venus._scene.graph import Graph
from venus._scene.node import Node


def capture(graph: Graph, planner: Planner) -> NavigationState | None:
    table, agents = graph.columns(NAV_AGENT).table(), []
    for node in sorted(graph.with_component(NAV_AGENT), key=lambda node: node.id):
        if not node.doomed:
            route = planner.routes.get(node)
            agents.append(AgentState(node.slot, table[node[NAV_AGENT].row, WORKING].tolist(), _saved(route)))
    waiting = [node.slot for node in planner.waiting if not node.doomed]
    return NavigationState(agents, waiting, dict(sorted(planner.debts.items()))) if agents or planner.debts else None


def restore(graph: Graph, planner: Planner, state: NavigationState) -> None:
    for node, saved in zip(graph.saved_nodes(each.slot for each in state.agents), state.agents, strict=True):
        if not (agent := node.component(NAV_AGENT)):
            continue
        row, route = agent.columns.table()[agent.row], saved.route
        row[WORKING] = saved.working
        corners = len(route.corners) if route else 0
        if corners == 1 or (row[STAGE] >= Stage.JOINING and not (route and route.corner < corners)):
            raise Refusal("it is damaged: a nav_agent is not on its path")
        if route:
            planner.routes[node] = _restored(graph, route)
    planner.waiting = {node: None for node in graph.saved_nodes(state.waiting) if node in planner.routes}
    planner.debts = state.debts


def _saved(route: Route | None) -> RouteState | None:
    if route is None:
        return None
    target = None if route.target is None else 0 if route.target.doomed else route.target.slot
    return RouteState(
        route.destination,
        target,
        route.profile,
        route.corners,
        route.corner,
        route.digest,
        route.told,
        route.rest,
        route.shut,
        route.is_held_up,
    )


def _restored(graph: Graph, saved: RouteState) -> Route:
    target = graph.saved_nodes([saved.target])[0] if saved.target else None
    if saved.target == 0:
        target = Node(0, 0, "", None, False, False)
        target.doomed = True
    profile = Profile(*saved.profile)
    return Route(
        saved.destination,
        target,
        profile,
        saved.corners,
        saved.corner,
        saved.digest,
        saved.told,
        saved.rest,
        saved.shut,
        saved.is_held_up,
    )
