package filter

// Fingerprint is a cheap stand-in for the hash of a page's document: pages with
// equal fingerprints give equal documents. It is empty where it cannot promise that.
func Fingerprint(Page, Options) string {
	return ""
}
