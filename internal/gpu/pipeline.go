package gpu

// #include "calls.h"
import "C"

import (
	"maps"
	"path"
	"slices"
	"unsafe"

	"driftview/spirv"
)

// Pipeline is a compiled PipelineDesc. The device owns it.
type Pipeline struct {
	name      string
	handle    C.VkPipeline
	layout    C.VkPipelineLayout
	setLayout C.VkDescriptorSetLayout
	bindPoint C.VkPipelineBindPoint
	stages    C.VkShaderStageFlags
	// names and kinds are indexed by binding number.
	names []string
	kinds []spirv.Kind
}

var shaderStages = map[string]C.VkShaderStageFlagBits{
	".comp": C.VK_SHADER_STAGE_COMPUTE_BIT,
	".vert": C.VK_SHADER_STAGE_VERTEX_BIT,
	".frag": C.VK_SHADER_STAGE_FRAGMENT_BIT,
}

func (d *Device) newPipeline(desc PipelineDesc, cache C.VkPipelineCache) (_ *Pipeline, err error) {
	modules, err := desc.load()
	if err != nil {
		return nil, err
	}
	p := &Pipeline{name: desc.name(), names: slices.Sorted(maps.Keys(desc.Bindings))}
	defer func() {
		if err != nil {
			p.destroy(d)
		}
	}()
	for _, name := range p.names {
		p.kinds = append(p.kinds, desc.Bindings[name])
	}

	var a arena
	defer a.free()
	var stages []C.VkPipelineShaderStageCreateInfo
	defer func() {
		for _, stage := range stages {
			C.DestroyShaderModule(d.device, stage.module, nil)
		}
	}()
	for _, module := range modules {
		stage, err := d.newStage(&a, module, p.names, desc.Constants)
		if err != nil {
			return nil, err
		}
		stages = append(stages, stage)
		p.stages |= C.VkShaderStageFlags(stage.stage)
	}
	if err := p.createLayout(&a, d, desc.PushSize); err != nil {
		return nil, err
	}

	var handle C.VkPipeline
	var result C.VkResult
	if p.stages == C.VK_SHADER_STAGE_COMPUTE_BIT {
		p.bindPoint = C.VK_PIPELINE_BIND_POINT_COMPUTE
		result = C.CreateComputePipelines(d.device, cache, 1, &C.VkComputePipelineCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, stage: stages[0], layout: p.layout,
		}, nil, &handle)
	} else {
		p.bindPoint = C.VK_PIPELINE_BIND_POINT_GRAPHICS
		info := graphicsInfo(&a, desc)
		info.stageCount, info.pStages, info.layout = C.uint32_t(len(stages)), place(&a, stages...), p.layout
		result = C.CreateGraphicsPipelines(d.device, cache, 1, &info, nil, &handle)
	}
	p.handle = handle
	return p, check("creating the pipeline of "+p.name, result)
}

func (d *Device) newStage(a *arena, module *spirv.Module, names []string, constants []uint32) (C.VkPipelineShaderStageCreateInfo, error) {
	entries := make([]C.VkSpecializationMapEntry, len(constants))
	for id := range entries {
		entries[id] = C.VkSpecializationMapEntry{constantID: C.uint32_t(id), offset: C.uint32_t(4 * id), size: 4}
	}
	stage := C.VkPipelineShaderStageCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		stage: shaderStages[path.Ext(module.Name)],
		pName: a.text("main"),
		pSpecializationInfo: place(a, C.VkSpecializationInfo{
			mapEntryCount: C.uint32_t(len(entries)), pMapEntries: place(a, entries...),
			dataSize: C.size_t(4 * len(constants)), pData: unsafe.Pointer(place(a, constants...)),
		}),
	}
	if module.UsesSubgroups && stage.stage == C.VK_SHADER_STAGE_COMPUTE_BIT {
		// Such a shader's local_size_x must be a multiple of 64, the largest subgroup.
		stage.flags = C.VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
	}
	code := module.Renumbered(names)
	var handle C.VkShaderModule
	result := C.CreateShaderModule(d.device, &C.VkShaderModuleCreateInfo{
		sType:    C.VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		codeSize: C.size_t(4 * len(code)), pCode: place(a, Cast[C.uint32_t](code)...),
	}, nil, &handle)
	stage.module = handle
	return stage, check("vkCreateShaderModule", result)
}

func (p *Pipeline) createLayout(a *arena, d *Device, pushSize int) error {
	bindings := make([]C.VkDescriptorSetLayoutBinding, len(p.kinds))
	for i, kind := range p.kinds {
		bindings[i] = C.VkDescriptorSetLayoutBinding{
			binding: C.uint32_t(i), descriptorType: descriptorTypes[kind], descriptorCount: 1, stageFlags: p.stages,
		}
	}
	var setLayout C.VkDescriptorSetLayout
	if err := check("vkCreateDescriptorSetLayout", C.CreateDescriptorSetLayout(d.device, &C.VkDescriptorSetLayoutCreateInfo{
		sType:        C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
		flags:        C.VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
		bindingCount: C.uint32_t(len(bindings)), pBindings: place(a, bindings...),
	}, nil, &setLayout)); err != nil {
		return err
	}
	p.setLayout = setLayout
	var layout C.VkPipelineLayout
	result := C.CreatePipelineLayout(d.device, &C.VkPipelineLayoutCreateInfo{
		sType:          C.VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
		setLayoutCount: 1, pSetLayouts: place(a, setLayout),
		pushConstantRangeCount: C.uint32_t(min(pushSize, 1)),
		pPushConstantRanges:    place(a, C.VkPushConstantRange{stageFlags: p.stages, size: C.uint32_t(pushSize)}),
	}, nil, &layout)
	p.layout = layout
	return check("vkCreatePipelineLayout", result)
}

func (p *Pipeline) destroy(d *Device) {
	C.DestroyPipeline(d.device, p.handle, nil)
	C.DestroyPipelineLayout(d.device, p.layout, nil)
	C.DestroyDescriptorSetLayout(d.device, p.setLayout, nil)
}

var vulkanTopologies = [...]C.VkPrimitiveTopology{
	Triangles: C.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
	Lines:     C.VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
	Points:    C.VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
}

func graphicsInfo(a *arena, desc PipelineDesc) C.VkGraphicsPipelineCreateInfo {
	rendering := place(a, C.VkPipelineRenderingCreateInfo{sType: C.VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO})
	colors := desc.Targets
	if last := len(colors) - 1; colors[last] == Depth32 {
		colors, rendering.depthAttachmentFormat = colors[:last], C.VkFormat(Depth32)
	}
	rendering.colorAttachmentCount = C.uint32_t(len(colors))
	rendering.pColorAttachmentFormats = place(a, Cast[C.VkFormat](colors)...)

	var depthCompare C.VkCompareOp = C.VK_COMPARE_OP_GREATER_OR_EQUAL
	if desc.Depth == MatchDepth {
		depthCompare = C.VK_COMPARE_OP_EQUAL
	}
	dynamic := []C.VkDynamicState{
		C.VK_DYNAMIC_STATE_VIEWPORT, C.VK_DYNAMIC_STATE_SCISSOR, C.VK_DYNAMIC_STATE_CULL_MODE, C.VK_DYNAMIC_STATE_FRONT_FACE,
	}
	return C.VkGraphicsPipelineCreateInfo{
		sType:             C.VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
		pNext:             unsafe.Pointer(rendering),
		pVertexInputState: place(a, vertexInput(a, desc.Streams)),
		pInputAssemblyState: place(a, C.VkPipelineInputAssemblyStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, topology: vulkanTopologies[desc.Topology],
		}),
		pViewportState: place(a, C.VkPipelineViewportStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, viewportCount: 1, scissorCount: 1,
		}),
		pRasterizationState: place(a, C.VkPipelineRasterizationStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, depthClampEnable: vkBool(desc.ClampDepth), lineWidth: 1,
		}),
		pMultisampleState: place(a, C.VkPipelineMultisampleStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, rasterizationSamples: C.VK_SAMPLE_COUNT_1_BIT,
		}),
		pDepthStencilState: place(a, C.VkPipelineDepthStencilStateCreateInfo{
			sType:            C.VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
			depthTestEnable:  vkBool(desc.Depth != IgnoreDepth),
			depthWriteEnable: vkBool(desc.Depth == TestAndWriteDepth),
			depthCompareOp:   depthCompare,
		}),
		pColorBlendState: place(a, C.VkPipelineColorBlendStateCreateInfo{
			sType:           C.VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
			attachmentCount: C.uint32_t(len(colors)),
			pAttachments:    place(a, slices.Repeat([]C.VkPipelineColorBlendAttachmentState{blendState(desc.Blend)}, len(colors))...),
		}),
		pDynamicState: place(a, C.VkPipelineDynamicStateCreateInfo{
			sType:             C.VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
			dynamicStateCount: C.uint32_t(len(dynamic)), pDynamicStates: place(a, dynamic...),
		}),
	}
}

func vertexInput(a *arena, streams []VertexStream) C.VkPipelineVertexInputStateCreateInfo {
	bindings := make([]C.VkVertexInputBindingDescription, len(streams))
	var attributes []C.VkVertexInputAttributeDescription
	for i, stream := range streams {
		binding := &bindings[i]
		binding.binding = C.uint32_t(i)
		if stream.PerInstance {
			binding.inputRate = C.VK_VERTEX_INPUT_RATE_INSTANCE
		}
		for _, format := range stream.Attributes {
			attributes = append(attributes, C.VkVertexInputAttributeDescription{
				location: C.uint32_t(len(attributes)), binding: binding.binding, format: C.VkFormat(format), offset: binding.stride,
			})
			binding.stride += C.uint32_t(format.Size())
		}
	}
	return C.VkPipelineVertexInputStateCreateInfo{
		sType:                         C.VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
		vertexBindingDescriptionCount: C.uint32_t(len(bindings)), pVertexBindingDescriptions: place(a, bindings...),
		vertexAttributeDescriptionCount: C.uint32_t(len(attributes)), pVertexAttributeDescriptions: place(a, attributes...),
	}
}

func blendState(mode BlendMode) C.VkPipelineColorBlendAttachmentState {
	var source, target C.VkBlendFactor = C.VK_BLEND_FACTOR_ONE, C.VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA
	var op C.VkBlendOp = C.VK_BLEND_OP_ADD
	if mode == Max {
		op = C.VK_BLEND_OP_MAX
	}
	return C.VkPipelineColorBlendAttachmentState{
		blendEnable:         vkBool(mode != Replace),
		srcColorBlendFactor: source, dstColorBlendFactor: target, colorBlendOp: op,
		srcAlphaBlendFactor: source, dstAlphaBlendFactor: target, alphaBlendOp: op,
		colorWriteMask: C.VK_COLOR_COMPONENT_R_BIT | C.VK_COLOR_COMPONENT_G_BIT | C.VK_COLOR_COMPONENT_B_BIT | C.VK_COLOR_COMPONENT_A_BIT,
	}
}
