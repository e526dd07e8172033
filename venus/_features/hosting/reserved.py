"""The names that a host cannot take. Never add to them: any host may have a later name already.

Every other global, class and component of the engine's gives way to a host's of the same name, and is hidden.
"""

GLOBALS = frozenset(
    """
    Application Audio AudioSource Behavior Camera Collider Color DynamicCharacter Events FSM FixedRigidBody
    FixedUpdateFSM GameObject Image Input KinematicController Light Mesh Panel Physics Prefab Prefs Quaternion Save
    Scene Screen Script ServiceHandle Stack Task Text Time UIFsm UIObject Vector2 Vector3 VoxelTerrain _ENV _G
    _VERSION assert bit coroutine error getmetatable ipairs math next pairs pcall print rawequal rawget rawlen
    rawset require select setmetatable string table tonumber tostring type unpack utf8 xpcall
    """.split()  # noqa: SIM905
)
COMPONENTS = frozenset(
    """
    audio_source camera collider dynamic_character image kinematic_controller light mesh panel rigid_body script
    stack text voxel_terrain
    """.split()  # noqa: SIM905
)
