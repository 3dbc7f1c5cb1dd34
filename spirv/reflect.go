package spirv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// Kind is a type of descriptor.
type Kind uint8

// The descriptor types in use.
const (
	StorageBuffer Kind = iota + 1
	UniformBuffer
	SampledImage
	StorageImage
)

func (k Kind) String() string {
	return [...]string{"nothing", "storage buffer", "uniform buffer", "sampled image", "storage image"}[k]
}

// IsImage tells images from buffers.
func (k Kind) IsImage() bool { return k == SampledImage || k == StorageImage }

// Binding is a resource that a shader uses. A buffer goes by its block's name.
type Binding struct {
	Name string
	Kind Kind
	// Reads and Writes follow the readonly and writeonly qualifiers.
	Reads, Writes bool
	// numberAt is where in the code its binding number stands.
	numberAt int
}

// Module is one compiled shader stage.
type Module struct {
	Name     string
	Bindings []Binding
	// PushSize is the size of its push constants in bytes.
	PushSize int
	// UsesSubgroups tells whether it has any subgroup operation.
	UsesSubgroups bool
	code          []uint32
}

// Renumbered returns the code with each binding numbered by its place in names.
func (m *Module) Renumbered(names []string) []uint32 {
	code := slices.Clone(m.code)
	for _, binding := range m.Bindings {
		code[binding.numberAt] = uint32(slices.Index(names, binding.Name))
	}
	return code
}

// Numbers from the SPIR-V specification, section 3.
const (
	magicNumber = 0x07230203
	headerWords = 5

	opName             = 5
	opCapability       = 17
	opTypeInt          = 21
	opTypeFloat        = 22
	opTypeVector       = 23
	opTypeMatrix       = 24
	opTypeSampledImage = 27
	opTypeArray        = 28
	opTypeStruct       = 30
	opTypePointer      = 32
	opConstant         = 43
	opVariable         = 59
	opDecorate         = 71
	opMemberDecorate   = 72

	capabilityGroupNonUniform = 61

	decorationArrayStride = 6
	decorationNonWritable = 24
	decorationNonReadable = 25
	decorationBinding     = 33
	decorationOffset      = 35

	storageUniform       = 2
	storagePushConstant  = 9
	storageStorageBuffer = 12
)

// object is what the module says about one id.
type object struct {
	name     string
	op       uint32
	operands []uint32 // those after the id
	// decorations gives the place of each decoration's value; those of a
	// struct's members count as the struct's.
	decorations   map[uint32]int
	memberOffsets map[uint32]uint32
}

type reflector struct {
	code    []uint32
	objects map[uint32]*object
}

func (r *reflector) object(id uint32) *object {
	if r.objects[id] == nil {
		r.objects[id] = &object{decorations: map[uint32]int{}, memberOffsets: map[uint32]uint32{}}
	}
	return r.objects[id]
}

// Reflect reads the interface of a compiled shader.
func Reflect(name string, binaryCode []byte) (*Module, error) {
	code := make([]uint32, len(binaryCode)/4)
	_, err := binary.Decode(binaryCode, binary.LittleEndian, code)
	if err != nil || len(code) < headerWords || code[0] != magicNumber {
		return nil, fmt.Errorf("shader %s is not SPIR-V", name)
	}
	module := &Module{Name: name, code: code}
	r := reflector{code: code, objects: map[uint32]*object{}}
	for at := headerWords; at < len(code); {
		op, length := code[at]&0xffff, int(code[at]>>16)
		if length == 0 || at+length > len(code) {
			return nil, fmt.Errorf("shader %s is cut short", name)
		}
		operands := code[at+1 : at+length]
		switch op {
		case opCapability:
			module.UsesSubgroups = module.UsesSubgroups || operands[0] == capabilityGroupNonUniform
		case opName:
			text, _, _ := bytes.Cut(binaryCode[(at+2)*4:], []byte{0})
			r.object(operands[0]).name = string(text)
		case opDecorate:
			r.object(operands[0]).decorations[operands[1]] = at + 3
		case opMemberDecorate:
			r.object(operands[0]).decorations[operands[2]] = at + 4
			if operands[2] == decorationOffset {
				r.object(operands[0]).memberOffsets[operands[1]] = operands[3]
			}
		case opTypeInt, opTypeFloat, opTypeVector, opTypeMatrix, opTypeSampledImage, opTypeArray, opTypeStruct, opTypePointer:
			r.object(operands[0]).op, r.object(operands[0]).operands = op, operands[1:]
		case opConstant:
			r.object(operands[1]).operands = operands[2:]
		case opVariable:
			r.addVariable(module, r.object(operands[1]), r.object(r.object(operands[0]).operands[1]), operands[2])
		}
		at += length
	}
	return module, nil
}

func (r *reflector) addVariable(module *Module, variable, pointee *object, storage uint32) {
	if storage == storagePushConstant {
		module.PushSize = r.sizeOf(pointee)
	}
	numberAt, bound := variable.decorations[decorationBinding]
	if !bound {
		return
	}
	binding := Binding{Name: variable.name, Kind: StorageImage, numberAt: numberAt}
	switch {
	case storage == storageStorageBuffer:
		binding.Name, binding.Kind = pointee.name, StorageBuffer
	case storage == storageUniform:
		binding.Name, binding.Kind = pointee.name, UniformBuffer
	case pointee.op == opTypeSampledImage:
		binding.Kind = SampledImage
	}
	has := func(decoration uint32) bool {
		return variable.decorations[decoration] != 0 || pointee.decorations[decoration] != 0
	}
	binding.Reads = !has(decorationNonReadable)
	binding.Writes = (binding.Kind == StorageBuffer || binding.Kind == StorageImage) && !has(decorationNonWritable)
	module.Bindings = append(module.Bindings, binding)
}

func (r *reflector) sizeOf(t *object) int {
	switch t.op {
	case opTypeInt, opTypeFloat:
		return int(t.operands[0]) / 8
	case opTypeVector, opTypeMatrix:
		return r.sizeOf(r.object(t.operands[0])) * int(t.operands[1])
	case opTypeArray:
		return int(r.code[t.decorations[decorationArrayStride]] * r.object(t.operands[1]).operands[0])
	case opTypeStruct:
		last := len(t.operands) - 1
		return int(t.memberOffsets[uint32(last)]) + r.sizeOf(r.object(t.operands[last]))
	default:
		return 8 // a buffer address
	}
}
