#include "shim.h"

#include <float.h>
#include <string.h>

#include <imgui.h>

static ImVec2 vec(Point p) { return ImVec2(p.x, p.y); }

void ui_create(void) {
	ImGui::CreateContext();
	ImGui::GetIO().IniFilename = nullptr;
	ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

void ui_destroy(void) { ImGui::DestroyContext(); }

static ImGuiStyle theme(void) {
	ImGuiStyle style;
	style.WindowRounding = style.PopupRounding = 6;
	style.FrameRounding = style.GrabRounding = 4;
	style.WindowBorderSize = 0;
	style.WindowPadding = ImVec2(10, 10);
	style.ScrollbarSize = 11;
	ImVec4* colors = style.Colors;
	const ImVec4 quiet(0.20f, 0.21f, 0.25f, 1), hovered(0.28f, 0.30f, 0.36f, 1), accent(0.95f, 0.66f, 0.28f, 1);
	colors[ImGuiCol_WindowBg] = colors[ImGuiCol_PopupBg] = ImVec4(0.08f, 0.085f, 0.10f, 0.96f);
	colors[ImGuiCol_TextDisabled] = ImVec4(0.66f, 0.68f, 0.72f, 1);
	colors[ImGuiCol_FrameBg] = colors[ImGuiCol_Button] = quiet;
	colors[ImGuiCol_Header] = ImVec4(0.15f, 0.16f, 0.19f, 1);
	colors[ImGuiCol_FrameBgHovered] = colors[ImGuiCol_ButtonHovered] = colors[ImGuiCol_HeaderHovered] = hovered;
	colors[ImGuiCol_FrameBgActive] = colors[ImGuiCol_ButtonActive] = colors[ImGuiCol_HeaderActive] = hovered;
	colors[ImGuiCol_CheckMark] = colors[ImGuiCol_PlotLines] = accent;
	colors[ImGuiCol_SliderGrab] = colors[ImGuiCol_SliderGrabActive] = colors[ImGuiCol_PlotHistogram] = ImVec4(0.47f, 0.33f, 0.15f, 1);
	return style;
}

const unsigned char* ui_set_font(const void* ttf, int length, float scale, int* width, int* height) {
	ImGui::GetStyle() = theme();
	ImGui::GetStyle().ScaleAllSizes(scale);
	static const ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x4ff, 0x2010, 0x2026, 0x2212, 0x2212, 0};
	ImFontAtlas* fonts = ImGui::GetIO().Fonts;
	fonts->Clear();
	fonts->AddFontFromMemoryTTF(memcpy(IM_ALLOC(length), ttf, length), length, (int)(15 * scale), nullptr, ranges);
	unsigned char* pixels;
	fonts->GetTexDataAsRGBA32(&pixels, width, height);
	return pixels;
}

bool ui_new_frame(Input input) {
	ImGuiIO& io = ImGui::GetIO();
	io.DisplaySize = vec(input.size);
	io.MousePos = vec(input.mouse);
	io.DeltaTime = input.seconds;
	io.MouseWheel = input.wheel;
	memcpy(io.MouseDown, input.buttons, sizeof input.buttons);
	ImGui::NewFrame();
	return io.WantCaptureMouse;
}

Counts ui_render(void) {
	ImGui::Render();
	const ImDrawData* data = ImGui::GetDrawData();
	Counts counts = {data->TotalVtxCount, data->TotalIdxCount, 0};
	for (int i = 0; i < data->CmdListsCount; i++) {
		counts.batches += data->CmdLists[i]->CmdBuffer.Size;
	}
	return counts;
}

void ui_copy_lists(void* vertices, uint32_t* indices, Batch* batches) {
	const ImDrawData* data = ImGui::GetDrawData();
	uint32_t vertexCount = 0, indexCount = 0;
	for (int i = 0; i < data->CmdListsCount; i++) {
		const ImDrawList* list = data->CmdLists[i];
		for (const ImDrawCmd& c : list->CmdBuffer) {
			*batches++ = Batch{{c.ClipRect.x, c.ClipRect.y, c.ClipRect.z, c.ClipRect.w},
				(uint32_t)(uintptr_t)c.TextureId, indexCount + c.IdxOffset, c.ElemCount, vertexCount + c.VtxOffset};
		}
		for (const ImDrawVert& vertex : list->VtxBuffer) {
			((ImDrawVert*)vertices)[vertexCount++] = vertex;
		}
		for (ImDrawIdx index : list->IdxBuffer) {
			indices[indexCount++] = index;
		}
	}
}

void ui_begin(const char* name, Point at, Point pivot, Point size, bool passive) {
	ImGui::SetNextWindowPos(vec(at), ImGuiCond_Always, vec(pivot));
	ImGui::SetNextWindowSizeConstraints(ImVec2(size.x, 0), ImVec2(size.x > 0 ? size.x : FLT_MAX, size.y > 0 ? size.y : FLT_MAX));
	ImGui::Begin(name, nullptr,
		ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize | (passive ? ImGuiWindowFlags_NoInputs : 0));
	ImGui::PushItemWidth(size.x * 0.52f);
}

void ui_end(void) {
	ImGui::PopItemWidth();
	ImGui::End();
}

bool ui_section(const char* label, bool open) { return ImGui::CollapsingHeader(label, open ? ImGuiTreeNodeFlags_DefaultOpen : 0); }

void ui_text(const char* text, uint32_t color, float wrap) {
	ImGui::PushStyleColor(ImGuiCol_Text, color);
	ImGui::PushTextWrapPos(wrap);
	ImGui::TextUnformatted(text);
	ImGui::PopTextWrapPos();
	ImGui::PopStyleColor();
}

void ui_row(const char* left, const char* right, float column) {
	ImGui::TextDisabled("%s", left);
	ImGui::SameLine(column);
	ImGui::TextUnformatted(right);
}

void ui_swatch(uint32_t color) {
	ImGui::Dummy(ImVec2(2 * ImGui::GetFontSize(), ImGui::GetFontSize()));
	ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), color);
	ImGui::SameLine();
}

void ui_same_line(void) { ImGui::SameLine(); }
bool ui_button(const char* label) { return ImGui::Button(label); }
bool ui_checkbox(const char* label, bool* value) { return ImGui::Checkbox(label, value); }
bool ui_combo(const char* label, int* index, const char* items) { return ImGui::Combo(label, index, items, 12); }

bool ui_slider(const char* label, float* value, float low, float high, const char* format, bool logarithmic) {
	return ImGui::SliderFloat(label, value, low, high, format, ImGuiSliderFlags_NoInput | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
}

bool ui_drag(const char* label, float* values, int count, float speed, float low, float high) {
	return ImGui::DragScalarN(label, ImGuiDataType_Float, values, count, speed, &low, &high, "%.4g",
		ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
}

bool ui_color(const char* label, float* rgb) { return ImGui::ColorEdit3(label, rgb, ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions); }
void ui_progress(float share, float width, const char* label) { ImGui::ProgressBar(share, ImVec2(width, 0), label); }

void ui_plot(const float* values, int count, int first, const char* label) {
	ImGui::PlotLines("##plot", values, count, first, label, 0, FLT_MAX, ImVec2(ImGui::GetContentRegionAvail().x, 3.5f * ImGui::GetFontSize()));
}

void ui_tooltip(const char* text) {
	if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
		ImGui::BeginTooltip();
		ui_text(text, IM_COL32_WHITE, 20 * ImGui::GetFontSize());
		ImGui::EndTooltip();
	}
}

void ui_draw_image(uint32_t texture, Point low, Point high, Point uvLow, Point uvHigh) {
	ImGui::GetBackgroundDrawList()->AddImage((ImTextureID)(uintptr_t)texture, vec(low), vec(high), vec(uvLow), vec(uvHigh));
}

void ui_draw_box(Point low, Point high, uint32_t color) { ImGui::GetBackgroundDrawList()->AddRectFilled(vec(low), vec(high), color); }
void ui_draw_ring(Point center, float radius, uint32_t color) { ImGui::GetBackgroundDrawList()->AddCircle(vec(center), radius, color, 0, radius / 4); }
