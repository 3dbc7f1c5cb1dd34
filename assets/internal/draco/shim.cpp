#include "shim.h"

#include <cstdint>
#include <cstring>
#include <new>

#include <draco/compression/decode.h>

struct DracoGeometry {
	std::unique_ptr<draco::PointCloud> points;
	const draco::Mesh *mesh; // the same object, if it has faces
};

// Draco sizes its arrays by the counts in the stream, and has no limit to set. So the
// linker sends its calls of new and new[] here (see --wrap in draco.go), where they
// are counted. Outside dracoDecode they pass straight through.
static thread_local size_t *remaining;

static size_t charge(size_t size) {
	if (remaining) {
		if (size > *remaining) {
			throw std::bad_alloc();
		}
		*remaining -= size;
	}
	return size;
}

extern "C" void *__real__Znwm(size_t), *__real__Znam(size_t);
extern "C" void *__wrap__Znwm(size_t size) { return __real__Znwm(charge(size)); }
extern "C" void *__wrap__Znam(size_t size) { return __real__Znam(charge(size)); }

static DracoDecoded decode(const void *data, size_t size) try {
	draco::DecoderBuffer buffer;
	buffer.Init(static_cast<const char *>(data), size);
	auto kind = draco::Decoder::GetEncodedGeometryType(&buffer);
	auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
	if (!kind.ok() || !decoded.ok()) {
		return {};
	}
	auto geometry = new DracoGeometry{std::move(decoded).value(), nullptr};
	if (kind.value() == draco::TRIANGULAR_MESH) {
		geometry->mesh = static_cast<const draco::Mesh *>(geometry->points.get());
	}
	return {geometry, geometry->points->num_points(), geometry->mesh ? geometry->mesh->num_faces() : 0};
} catch (const std::bad_alloc &) {
	return {nullptr, 0, 0, 1};
} catch (const std::exception &) {
	return {};
}

DracoDecoded dracoDecode(const void *data, size_t size, size_t allowance) {
	remaining = &allowance;
	auto decoded = decode(data, size);
	remaining = nullptr;
	return decoded;
}

void dracoFree(DracoGeometry *geometry) { delete geometry; }

void dracoCopyFaces(const DracoGeometry *geometry, void *out) {
	static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t), "a face is three indices");
	std::memcpy(out, &geometry->mesh->face(draco::FaceIndex(0)), geometry->mesh->num_faces() * sizeof(draco::Mesh::Face));
}

DracoFormat dracoFormat(const DracoGeometry *geometry, uint32_t id) {
	auto attribute = geometry->points->GetAttributeByUniqueId(id);
	if (!attribute) {
		return {};
	}
	return {attribute->data_type(), attribute->num_components(), static_cast<int>(attribute->byte_stride())};
}

int dracoCopyAttribute(const DracoGeometry *geometry, uint32_t id, void *out) {
	auto attribute = geometry->points->GetAttributeByUniqueId(id);
	size_t bytes = attribute->byte_stride();
	for (uint32_t point = 0; point < geometry->points->num_points(); point++) {
		auto value = attribute->mapped_index(draco::PointIndex(point));
		if (value.value() >= attribute->size()) {
			return 0;
		}
		std::memcpy(static_cast<char *>(out) + point * bytes, attribute->GetAddress(value), bytes);
	}
	return 1;
}
