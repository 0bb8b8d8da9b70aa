package watch

// An identity is what the links of one watch have in common.
type identity struct{ url, feed, options string }

func (w Watch) identity() identity {
	return identity{w.URL, w.Feed, w.Options.String()}
}

// A membership is a group or a schedule that the watch at an index already has.
type membership struct {
	watch    int
	group    string
	schedule Schedule
}

// A merger gathers links into watches.
type merger struct {
	watches     []Watch
	index       map[identity]int
	seen        map[membership]bool
	firstTitles map[string]firstTitle // by feed
}

// A firstTitle is the first description that gave a feed its name.
type firstTitle struct {
	Title string
	Line  int
}

func newMerger() *merger {
	return &merger{index: map[identity]int{}, seen: map[membership]bool{}, firstTitles: map[string]firstTitle{}}
}

// add returns the index of the link's watch.
func (m *merger) add(l link) int {
	id := l.identity()
	i, known := m.index[id]
	if !known {
		i = len(m.watches)
		m.index[id] = i
		m.watches = append(m.watches, l.Watch)
		m.watches[i].Groups, m.watches[i].Schedules = nil, nil
	}
	w := &m.watches[i]
	for _, group := range l.Groups {
		if m.first(membership{watch: i, group: group.Name}) {
			w.Groups = append(w.Groups, group)
		}
	}
	if m.first(membership{watch: i, schedule: l.Schedules[0]}) {
		w.Schedules = append(w.Schedules, l.Schedules[0])
	}
	return i
}

func (m *merger) first(key membership) bool {
	seen := m.seen[key]
	m.seen[key] = true
	return !seen
}

// clash returns an earlier, different description that gives l's name.
func (m *merger) clash(l link) (firstTitle, bool) {
	if l.pinned {
		return firstTitle{}, false
	}
	other, named := m.firstTitles[l.Feed]
	if !named {
		m.firstTitles[l.Feed] = firstTitle{l.Title, l.Line}
	}
	return other, named && other.Title != l.Title
}
