package items

const (
	MemoryHeader = memoryHeader
	MostDeparted = mostDeparted
)

func Remembered(memory []byte) int { return len(readMemory(memory).marks) }
