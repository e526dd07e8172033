"""The physics of realgame.py's workloads in bare Rapier, which is their floor. Each gives a frame to call."""

import math
from collections import deque


def grid(i, y=0.0, gap=2.0, width=50):
    return [i % width * gap, y, i // width * gap]


def rapier_world():
    import rapier3d as rapier

    world = rapier.PhysicsWorld(gravity=(0, -9.81, 0))
    world.set_num_threads(1)
    return rapier, world


def bullets():
    rapier, world = rapier_world()
    world.add_body(
        rapier.RigidBody.kinematic_position_based(translation=(19, 0, 3)), [rapier.Collider.cuboid(20, 1, 0.75)]
    )
    bullet = rapier.Collider.ball(0.1).sensor(True).active_collision_types(rapier.ActiveCollisionTypes.all())
    colliders, volleys = world.colliders, deque()

    def frame():
        for age, volley in enumerate(volleys, 1):
            for i, (_, collider) in enumerate(volley):
                collider.translation = i * 2, 0, age
        handles = [world.add_collider(bullet.translation((i * 2, 0, 0))) for i in range(200)]
        volleys.appendleft([(handle, colliders[handle]) for handle in handles])
        world.step()
        for handle, _ in volleys.pop() if len(volleys) == 5 else ():
            world.remove_collider(handle)

    for _ in range(5):
        frame()
    return frame


def forces():
    rapier, world = rapier_world()
    for i in range(1000):
        body = rapier.RigidBody.dynamic(translation=tuple(grid(i))).linvel((2, 0, 1)).gravity_scale(0)
        world.add_body(body, [rapier.Collider.ball(0.5)])
    return world.step


def rays():
    rapier, world = rapier_world()
    for i in range(1000):
        world.add_collider(rapier.Collider.cuboid(0.5, 0.5, 0.5).translation(tuple(grid(i))))
    world.step()
    cast = world.query_pipeline.cast_ray_and_get_normal
    rays = [rapier.Ray(tuple(grid(i, 5)), (math.sin(i) * 0.6, -0.8, math.cos(i) * 0.6)) for i in range(1000)]
    return lambda: [cast(ray, 20, True) for ray in rays]


def crowd():
    rapier, world = rapier_world()
    world.add_collider(rapier.Collider.cuboid(200, 0.5, 200).translation((0, -0.5, 0)))
    shape, slider = rapier.SharedShape.capsule_y(0.5, 0.5), rapier.KinematicCharacterController()
    walkers = []
    for i in range(200):
        body = rapier.RigidBody.kinematic_position_based(translation=tuple(grid(i, 1.02)))
        handle = world.add_body(body, [rapier.Collider.capsule_y(0.5, 0.5)])
        walkers.append((world.rigid_bodies[handle], rapier.QueryFilter().exclude_rigid_body(handle)))
    world.step()

    def frame():
        queries = world.query_pipeline
        for body, others in walkers:
            at = body.position
            moved = slider.move_shape(1 / 60, None, None, queries, shape, at, (0.03, -0.003, 0), others)
            body.set_next_kinematic_translation(at.translation + moved.translation)
        world.step()

    return frame
