"""A server and its clients on one simulated network."""

import pytest

import venus


class Party:
    """Serves the project's `scenes/main.yaml`. Its worlds are closed when the test ends."""

    def __init__(self, project, room=None, **conditions):
        self.project, self.room = project, room
        self.network = venus.SimulatedNetwork(**conditions)
        self.serve()

    def serve(self):
        self.server = self.project.world()
        self.invite = self.server.serve("scenes/main.yaml", room=self.room, network=self.network)

    def step(self, frames=1):
        self.network.step(frames=frames)

    def until(self, done, seconds=20):
        """Gives how many seconds it took."""
        for frame in range(int(seconds * 60)):
            if done():
                return frame / 60
            self.step()
        pytest.fail(f"not within {seconds} s")

    def knock(self, root=None, invite=None, name=None, **options):
        """A client that has joined or been refused."""
        client = self.project.world(root, **options)
        client.join(invite or self.invite, name=name, network=self.network)
        self.until(lambda: client.net.status != "joining")
        return client

    def join(self, settle=30, **options):
        client = self.knock(**options)
        assert client.net.status == "joined", client.net.reason
        self.step(settle)
        return client


def heard(world, name):
    """A list that gets the arguments of each such event."""
    log = []
    world.subscribe(name, lambda *arguments: log.append(arguments))
    return log
