package picture

/*
#cgo LDFLAGS: -l:libjpeg.a
#include <setjmp.h>
#include <stdio.h>
#include <jpeglib.h>
#include <jerror.h>

typedef struct {
	struct jpeg_error_mgr manager;
	jmp_buf exit;
	char *message;
} Failure;

static void fail(j_common_ptr decoder) {
	Failure *failure = (Failure *)decoder->err;
	failure->manager.format_message(decoder, failure->message);
	longjmp(failure->exit, 1);
}

// The library only warns about missing data, and paints it grey.
static void warn(j_common_ptr decoder, int level) {
	int code = decoder->err->msg_code;
	if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
		fail(decoder);
	}
}

// decodeJPEG leaves message empty if it has filled the pixels.
static void decodeJPEG(const unsigned char *data, size_t size, unsigned char *pixels, int width, int height, char *message) {
	struct jpeg_decompress_struct decoder = {0};
	Failure failure = {.message = message};
	decoder.err = jpeg_std_error(&failure.manager);
	failure.manager.error_exit = fail;
	failure.manager.emit_message = warn;
	if (!setjmp(failure.exit)) {
		jpeg_create_decompress(&decoder);
		jpeg_mem_src(&decoder, data, size);
		jpeg_read_header(&decoder, TRUE);
		if (decoder.image_width != width || decoder.image_height != height) {
			ERREXIT(&decoder, JERR_SOF_DUPLICATE);
		}
		decoder.out_color_space = JCS_EXT_RGBA;
		jpeg_start_decompress(&decoder);
		while (decoder.output_scanline < height) {
			JSAMPROW row = pixels + (size_t)decoder.output_scanline * width * 4;
			jpeg_read_scanlines(&decoder, &row, 1);
		}
	}
	jpeg_destroy_decompress(&decoder);
}
*/
import "C"

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
)

// decodeJPEG uses libjpeg-turbo, which is faster than the image package and
// interpolates chroma where that repeats it. It cannot convert CMYK.
func decodeJPEG(encoded []byte, width, height int) (*image.NRGBA, error) {
	encoded = bytes.Clone(encoded) // C cannot recover from a fault in a mapped file
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	var message [C.JMSG_LENGTH_MAX]C.char
	C.decodeJPEG((*C.uchar)(&encoded[0]), C.size_t(len(encoded)), (*C.uchar)(&pixels.Pix[0]), C.int(width), C.int(height), &message[0])
	if message[0] != 0 {
		return nil, fmt.Errorf("broken image: %s", C.GoString(&message[0]))
	}
	return pixels, nil
}

// maxScans is ten times what encoders write. A scan of a few bytes can visit every pixel.
const maxScans = 100

// countScans walks the markers up to the end of the image.
func countScans(rest []byte) (scans int) {
	const firstSegment, firstRestart, endOfImage, startOfScan = 0xc0, 0xd0, 0xd9, 0xda
	for {
		if _, rest, _ = bytes.Cut(rest, []byte{0xff}); len(rest) < 3 || rest[0] == endOfImage {
			return scans
		}
		if rest[0] == startOfScan {
			scans++
		}
		if marker := rest[0]; firstSegment <= marker && marker < firstRestart || endOfImage < marker && marker < 0xff {
			rest = rest[min(1+int(binary.BigEndian.Uint16(rest[1:])), len(rest)):]
		}
	}
}
