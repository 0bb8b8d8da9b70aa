// Package theme holds the one stylesheet of the published site, the editor and the HTML digest.
package theme

import _ "embed"

// CSS styles plain elements, light and dark, and needs no outside asset.
// The comment at its top names the colours and classes that pages may use.
//
//go:embed theme.css
var CSS string
