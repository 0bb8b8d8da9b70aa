// Package e2e tests the real pagefeed binary, on Linux, with what bad days bring:
// kills, rivals, full disks, damaged states and input past every limit.
//
// The tests are seeded and quick. For longer runs, with other luck:
//
//	go test ./e2e -timeout 1h -times 10 -seed 7
package e2e
