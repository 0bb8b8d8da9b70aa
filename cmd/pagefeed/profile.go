package main

import (
	"errors"
	"os"
	"runtime/pprof"
)

// profiled runs work, and leaves its CPU profile in the folder that PAGEFEED_CPU_PROFILES
// names, if any. default.pgo, which guides the compiler, is made of such profiles.
func profiled(work func() error) error {
	folder := os.Getenv(variableFor("cpu-profiles"))
	if folder == "" {
		return work()
	}
	file, err := os.CreateTemp(folder, "*.pprof")
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
