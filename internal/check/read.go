package check

import "pagefeed/filter"

// read gives a download its document, unless it has one.
func (c *check) read(d *download) (err error) {
	if d.document != nil {
		return nil
	}
	c.startReading()
	if d.document, err = filter.Extract(d.page, c.line.Options.Filter); err == nil {
		d.seen.DocumentHash = d.document.Hash()
	}
	return err
}

// startReading waits for a place among the checks that hold parsed pages.
func (c *check) startReading() {
	if !c.isReader {
		c.checker.readers <- struct{}{}
		c.isReader = true
	}
}

// stopReading gives the place up. Call it before waiting for the network.
func (c *check) stopReading() {
	if c.isReader {
		<-c.checker.readers
		c.isReader = false
	}
}
