package check

import "pagefeed/filter"

// read gives a download its document, unless it has one.
func (c *check) read(d *download) error { return c.readIfNew(d, "") }

// readIfNew is read, but it leaves a download with the known fingerprint unread.
func (c *check) readIfNew(d *download, known string) (err error) {
	if d.document != nil {
		return nil
	}
	c.startReading()
	if d.document, d.seen.Fingerprint, err = filter.ExtractIfNew(d.page, c.line.Options.Filter, known); d.document != nil {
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
