#include "shim.h"

#include <cstdint>
#include <cstring>
#include <new>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct DracoGeometry {
	std::unique_ptr<draco::PointCloud> points;
	const draco::Mesh *mesh; // the same object, if it has faces
};

// Draco sizes its arrays by the counts in the stream, and has no limit to set. So the
// linker sends its calls of new and new[] here (see --wrap in draco.go), where they
// are counted. Outside within() they pass straight through.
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

// The library has no call for this. Versions before glTF's, 2.2, store their counts otherwise.
static DracoDecoded measure(draco::DecoderBuffer &buffer) {
	draco::DracoHeader header;
	if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 || header.version_minor < 2) {
		return {};
	}
	buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor));
	draco::GeometryMetadata metadata;
	if (header.flags & METADATA_FLAG_MASK && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
		return {};
	}
	DracoDecoded counts = {};
	uint8_t traversal;
	bool whole;
	if (header.encoder_type == draco::POINT_CLOUD) {
		whole = buffer.Decode(&counts.points);
	} else if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
		whole = draco::DecodeVarint(&counts.faces, &buffer) && draco::DecodeVarint(&counts.points, &buffer);
	} else {
		whole = buffer.Decode(&traversal) && draco::DecodeVarint(&counts.points, &buffer) && draco::DecodeVarint(&counts.faces, &buffer);
	}
	return whole ? counts : DracoDecoded{};
}

static DracoDecoded decode(draco::DecoderBuffer &buffer) {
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
}

static DracoDecoded within(size_t allowance, DracoDecoded read(draco::DecoderBuffer &), const void *data, size_t size) {
	draco::DecoderBuffer buffer;
	buffer.Init(static_cast<const char *>(data), size);
	DracoDecoded result = {};
	remaining = &allowance;
	try {
		result = read(buffer);
	} catch (const std::bad_alloc &) {
		result.tooLarge = 1;
	} catch (const std::exception &) {
	}
	remaining = nullptr;
	return result;
}

DracoDecoded dracoMeasure(const void *data, size_t size, size_t allowance) { return within(allowance, measure, data, size); }

DracoDecoded dracoDecode(const void *data, size_t size, size_t allowance) { return within(allowance, decode, data, size); }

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
