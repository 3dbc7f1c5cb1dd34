package gpu

// #include "calls.h"
import "C"

import "unsafe"

// Timer takes timestamps on the device.
type Timer struct {
	device *Device
	pool   C.VkQueryPool
	ticks  []uint64
	taken  int
}

// NewTimer returns a timer with room for the given number of timestamps.
func (s *Scope) NewTimer(capacity int) (*Timer, error) {
	d := s.device
	var pool C.VkQueryPool
	if err := check("vkCreateQueryPool", C.CreateQueryPool(d.device, &C.VkQueryPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, queryType: C.VK_QUERY_TYPE_TIMESTAMP, queryCount: C.uint32_t(capacity),
	}, nil, &pool)); err != nil {
		return nil, err
	}
	s.onRelease(func() { C.DestroyQueryPool(d.device, pool, nil) })
	return &Timer{device: d, pool: pool, ticks: make([]uint64, capacity)}, nil
}

// Start forgets earlier timestamps and takes the first.
func (t *Timer) Start(cmd *Commands) {
	C.CmdResetQueryPool(cmd.handle, t.pool, 0, C.uint32_t(len(t.ticks)))
	t.taken = 0
	t.Lap(cmd)
}

// Lap takes a timestamp when all commands so far have finished.
func (t *Timer) Lap(cmd *Commands) {
	C.CmdWriteTimestamp2(cmd.handle, C.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, t.pool, C.uint32_t(t.taken))
	t.taken++
}

// Laps appends the milliseconds between each timestamp and the next, once the
// commands have run.
func (t *Timer) Laps(laps []float64) ([]float64, error) {
	err := check("vkGetQueryPoolResults", C.GetQueryPoolResults(t.device.device, t.pool, 0, C.uint32_t(t.taken),
		C.size_t(8*t.taken), unsafe.Pointer(&t.ticks[0]), 8, C.VK_QUERY_RESULT_64_BIT|C.VK_QUERY_RESULT_WAIT_BIT))
	// A counter may have as few as 36 bits, and wrap between two timestamps.
	validBits := ^uint64(0) >> (64 - t.device.timestampBits)
	millisecondsPerTick := float64(t.device.properties.limits.timestampPeriod) / 1e6
	for i := 1; i < t.taken; i++ {
		laps = append(laps, float64((t.ticks[i]-t.ticks[i-1])&validBits)*millisecondsPerTick)
	}
	return laps, err
}
