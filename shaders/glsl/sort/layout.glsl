#ifndef SORT_LAYOUT
#define SORT_LAYOUT
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

const uint SortDigitBits = 8;
const uint SortDigits = 1 << SortDigitBits; // also the size of a workgroup
const uint SortRounds = 16;
const uint SortBlockSize = SortDigits * SortRounds; // keys for each workgroup

// SortOmitted is the key of an item that is left out of the result.
const uint SortOmitted = 0xffffffffu;

// SortPass describes the pass over one digit.
struct SortPass {
    uint64_t keysIn;
    uint64_t valuesIn;
    uint64_t keysOut;
    uint64_t valuesOut;
    uint shift; // of the digit; at zero, the values are the keys' indices
    uint blocks;
};

#endif
