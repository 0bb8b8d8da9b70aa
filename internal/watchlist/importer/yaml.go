package importer

import "go.yaml.in/yaml/v3"

// A mapping is a job, or the options of a filter. Its values are read only as
// they are needed, so that an error never quotes one.
type mapping map[string]yaml.Node

func (m mapping) text(key string) string {
	return scalar(m[key])
}

func (m mapping) has(key string) bool {
	node := resolved(m[key])
	return len(node.Content) > 0 || scalar(node) != "" && !m.is(key, false)
}

// is reads a boolean, which PyYAML also spells yes, no, on and off.
func (m mapping) is(key string, want bool) bool {
	node, value := m[key], !want
	return scalar(node) != "" && node.Decode(&value) == nil && value == want
}

func resolved(node yaml.Node) yaml.Node {
	if node.Alias != nil {
		return *node.Alias
	}
	return node
}

func scalar(node yaml.Node) string {
	if node = resolved(node); node.Kind != yaml.ScalarNode || node.ShortTag() == "!!null" {
		return ""
	}
	return node.Value
}

// members returns a sequence's nodes, or else the node alone.
func members(node yaml.Node) []yaml.Node {
	if node = resolved(node); node.Kind != yaml.SequenceNode {
		return []yaml.Node{node}
	}
	nodes := make([]yaml.Node, len(node.Content))
	for i, member := range node.Content {
		nodes[i] = resolved(*member)
	}
	return nodes
}

// asMapping returns nil for any other kind of node.
func asMapping(node yaml.Node) (mapping, error) {
	var m mapping
	if node = resolved(node); node.Kind != yaml.MappingNode {
		return nil, nil
	}
	err := node.Decode(&m)
	return m, err
}
