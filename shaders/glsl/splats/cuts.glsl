#ifndef SPLATS_CUTS
#define SPLATS_CUTS

// A Cut is about where a run starts. All four are places among the entries.
struct Cut {
    uint place;
    uint cellStart; // of the cell that holds place
    uint cellEnd;
    uint listEnd;
};

#endif
