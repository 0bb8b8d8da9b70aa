package login

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Few sites say that a session has ended. So a session remembers the signs that
// each page shows to a member, and a new sign is a reason to log in again.

const maxVisits = 500

// A visit is what a session knows of one page.
type visit struct {
	Address  uint64 `json:"address"`           // hashed
	Member   Signs  `json:"member,omitzero"`   // shown with a login
	Stranger Signs  `json:"stranger,omitzero"` // shown until a login took them away
	Closed   bool   `json:"closed,omitzero"`   // the last login did not open it
}

// visit returns what is known of a page. Of a new one, it expects any sign that another page shows to members,
// and a 404, since its address may be wrong.
func (s *Session) visit(address string) visit {
	fresh := visit{Address: xxhash.Sum64String(address), Member: Missing | NotHTML}
	if len(s.Visits) == 0 {
		fresh.Member = ^Closed
	}
	for _, v := range s.Visits {
		if v.Address == fresh.Address {
			return v
		}
		fresh.Member |= v.Member
	}
	return fresh
}

func (s *Session) remember(v visit) {
	if i := slices.IndexFunc(s.Visits, func(old visit) bool { return old.Address == v.Address }); i >= 0 {
		s.Visits[i] = v
	} else {
		s.Visits = append(s.Visits[max(0, len(s.Visits)+1-maxVisits):], v)
	}
}

// Holds reports whether a page with these signs was read as a member, and learns from it if so.
func (s *Session) Holds(address string, signs Signs) bool {
	v := s.visit(address)
	if signs&^v.Member != 0 {
		return false
	}
	s.accept(v, signs)
	return true
}

// Opened reports whether the login just before has opened a page, from the page's signs before and after it.
func (s *Session) Opened(address string, before, after Signs) bool {
	const teaser = LinksToForm | NoLogout
	v := s.visit(address)
	if after&Closed != 0 || after != 0 && after == v.Stranger || s.answer == Unclear && after&teaser == teaser {
		v.Member, v.Closed = v.Member&^after, true
		s.remember(v)
		return false
	}
	if before&^after != 0 {
		v.Stranger = before
	}
	s.accept(v, after)
	return true
}

// accept notes the signs that a page shows to members. The login is proven if a stranger
// would see other ones, or if the page offers to log out and not to log in.
func (s *Session) accept(v visit, signs Signs) {
	if signs == 0 || v.Stranger&^signs != 0 {
		s.Unproven = 0
	}
	v.Member, v.Closed = signs, false
	s.remember(v)
}
