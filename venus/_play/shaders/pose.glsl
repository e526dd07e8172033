// Morphs a vertex and then skins it, from the tables that `skinning.py` writes.
uniform sampler2D deformers;
uniform sampler2D poses;
uniform int first_header;
uniform int joints;
uniform int pose_stride;

vec4 cell(sampler2D table, int index) {
    int width = textureSize(table, 0).x;
    return texelFetch(table, ivec2(index % width, index / width), 0);
}

mat3x4 joint(float number) {
    int first = gl_InstanceID * pose_stride + 3 * int(number);
    return mat3x4(cell(poses, first), cell(poses, first + 1), cell(poses, first + 2));
}

void pose(inout vec3 point, inout vec3 direction) {
    ivec4 header = ivec4(cell(deformers, first_header + gl_VertexID));
    for (int i = 0; i < abs(header.w); i++) {
        vec4 move = cell(deformers, header.z + 2 * i);
        int number = int(move.w);
        float weight = cell(poses, gl_InstanceID * pose_stride + 3 * joints + number / 4)[number % 4];
        if (weight != 0.0) {
            point += weight * move.xyz;
            direction += weight * float(sign(header.w)) * cell(deformers, header.z + 2 * i + 1).xyz;
        }
    }
    mat3x4 skin = mat3x4(0.0);
    for (int i = 0; i < header.y; i++) {
        vec4 pair = cell(deformers, header.x + i);
        if (pair.y != 0.0) skin += pair.y * joint(pair.x);
        if (pair.w != 0.0) skin += pair.w * joint(pair.z);
    }
    point = vec4(point, 1.0) * skin;
    mat3 cofactors = mat3(cross(skin[1].xyz, skin[2].xyz), cross(skin[2].xyz, skin[0].xyz), cross(skin[0].xyz, skin[1].xyz));
    direction = direction * cofactors * (dot(skin[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0);
}
