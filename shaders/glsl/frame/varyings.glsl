// What the mesh vertex shaders hand on. The including shader defines VARYING as in or out.
layout(location = 0) VARYING vec4 uvs; // both sets
layout(location = 1) VARYING vec4 vertexColor;
#ifndef DEPTH_ONLY
layout(location = 2) VARYING vec3 fromEye;
layout(location = 3) VARYING vec3 vertexNormal;  // zero if the mesh has none
layout(location = 4) VARYING vec4 vertexTangent; // likewise
#endif
