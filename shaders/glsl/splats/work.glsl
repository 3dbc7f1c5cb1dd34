#ifndef SPLATS_WORK
#define SPLATS_WORK

// A Cut is about where a run starts. All four are places among the entries.
struct Cut {
    uint place;
    uint cellStart; // of the cell that holds place
    uint cellEnd;
    uint listEnd;
};

// A Job is a bin to blend.
struct Job {
    uvec2 corner;
    uint first; // entry of its list
    uint count;
};

#endif
