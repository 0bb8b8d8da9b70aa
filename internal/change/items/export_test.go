package items

const (
	MemoryHeader = itemMemoryHeader
	MostDeparted = mostItemsDeparted
)

func Remembered(memory []byte) int { return len(readItemMemory(memory).marks) }
