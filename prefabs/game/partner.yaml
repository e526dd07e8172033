# The second keeper.
prefab: game/player
children: [{ name: Body, components: [{ type: mesh, model: game/keeper_blue.glb }] }]
