// The part of Dear ImGui that the viewer uses, as C.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
	float x, y;
} Point;

typedef struct {
	Point size, mouse;
	float seconds, wheel;
	bool buttons[3];
} Input;

typedef struct {
	float clip[4];
	uint32_t texture, firstIndex, indices, firstVertex;
} Batch;

typedef struct {
	int vertices, indices, batches;
} Counts;

void ui_create(void);
void ui_destroy(void);
const unsigned char* ui_set_font(const void* ttf, int length, float scale, int* width, int* height);
bool ui_new_frame(Input input);
Counts ui_render(void);
void ui_copy_lists(void* vertices, uint32_t* indices, Batch* batches);

void ui_begin(const char* name, Point at, Point pivot, Point size, bool passive);
void ui_end(void);
bool ui_section(const char* label, bool open);
void ui_text(const char* text, uint32_t color, float wrap);
void ui_row(const char* left, const char* right, float column);
void ui_swatch(uint32_t color);
void ui_same_line(void);
bool ui_button(const char* label);
bool ui_checkbox(const char* label, bool* value);
bool ui_combo(const char* label, int* index, const char* items);
bool ui_slider(const char* label, float* value, float low, float high, const char* format, bool logarithmic);
bool ui_drag(const char* label, float* values, int count, float speed, float low, float high);
bool ui_color(const char* label, float* rgb);
void ui_progress(float share, float width, const char* label);
void ui_plot(const float* values, int count, int first, const char* label);
void ui_tooltip(const char* text);

void ui_draw_image(uint32_t texture, Point low, Point high, Point uvLow, Point uvHigh);
void ui_draw_box(Point low, Point high, uint32_t color);
void ui_draw_ring(Point center, float radius, uint32_t color);

#ifdef __cplusplus
}
#endif
