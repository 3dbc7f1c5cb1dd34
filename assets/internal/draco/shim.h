// The few calls into Draco that Go needs.
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoGeometry DracoGeometry;

typedef struct {
	DracoGeometry *geometry; // null for broken data
	uint32_t points, faces;
	int tooLarge; // it asked for more memory than its allowance
} DracoDecoded;

typedef struct {
	int type; // a draco::DataType, or zero if there is no such attribute
	int width, bytes;
} DracoFormat;

// Gives the counts that the header declares, or zeros, and no geometry.
DracoDecoded dracoMeasure(const void *data, size_t size, size_t allowance);
DracoDecoded dracoDecode(const void *data, size_t size, size_t allowance);
void dracoFree(DracoGeometry *geometry);
void dracoCopyFaces(const DracoGeometry *geometry, void *out);
DracoFormat dracoFormat(const DracoGeometry *geometry, uint32_t id);
// Returns zero if a point has no value.
int dracoCopyAttribute(const DracoGeometry *geometry, uint32_t id, void *out);

#ifdef __cplusplus
}
#endif
