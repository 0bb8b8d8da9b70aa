package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"pagefeed/internal/plain"
)

const (
	startLimit = time.Minute
	idleLimit  = time.Minute
)

// Browser is Chromium's process. It runs from the first page that needs it
// until it has been idle for a while, and is started again if it has died.
type Browser struct {
	path string // empty to look for it
	tabs chan struct{}

	mutex   sync.Mutex
	running context.Context // nil, or ended, when there is no process
	stop    func()
	users   int
	idle    *time.Timer
}

// acquire waits for a free tab, and returns the context of a running browser.
// Unless there is an error, the caller must release it.
func (b *Browser) acquire(ctx context.Context) (context.Context, error) {
	select {
	case b.tabs <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.running == nil || ended(b.running) {
		b.stopProcess()
		if err := b.start(ctx); err != nil {
			<-b.tabs
			return nil, err
		}
	}
	if b.idle != nil {
		b.idle.Stop()
	}
	b.users++
	return b.running, nil
}

// ended reports whether a browser is gone. Its calls fail as soon as the
// connection drops, which is a moment before its context is done.
func ended(running context.Context) bool {
	select {
	case <-running.Done():
	case <-chromedp.FromContext(running).Browser.LostConnection:
	default:
		return false
	}
	return true
}

func (b *Browser) release() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	<-b.tabs
	if b.users--; b.users == 0 && b.running != nil {
		b.idle = time.AfterFunc(idleLimit, func() { b.stopIf(func() bool { return b.users == 0 }) })
	}
}

// Close ends the process, if there is one.
func (b *Browser) Close() { b.stopIf(func() bool { return true }) }

// stopIf tests its condition under the mutex.
func (b *Browser) stopIf(condition func() bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if condition() {
		b.stopProcess()
	}
}

// stopProcess ends the process and waits for it. The caller holds the mutex, as for start.
func (b *Browser) stopProcess() {
	if b.idle != nil {
		b.idle.Stop()
	}
	if b.running != nil {
		b.stop()
		b.running = nil
	}
}

func (b *Browser) start(ctx context.Context) error {
	path, err := findChromium(b.path)
	if err != nil {
		return err
	}
	folder, removeFolder, err := newFolder()
	if err != nil {
		return fmt.Errorf("cannot start Chromium: %w", err)
	}
	allocator, stopProcess := chromedp.NewExecAllocator(context.Background(), chromiumOptions(path, folder)...)
	running, stopBrowser := chromedp.NewContext(allocator, chromedp.WithLogf(func(string, ...any) {}))
	stop := func() {
		stopProcess()
		stopBrowser()
		removeFolder()
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	keep := context.AfterFunc(ctx, stopProcess)
	err = chromedp.Do(running)
	if !keep() {
		err = fmt.Errorf("no answer within %s", startLimit)
	}
	if err != nil {
		stop()
		if strings.Contains(err.Error(), "sandbox") {
			return errors.New("cannot start Chromium with its sandbox: allow user namespaces, or install the package chromium-sandbox")
		}
		return fmt.Errorf("cannot start Chromium: %s", plain.Cut(plain.Line(err.Error()), 300))
	}
	b.running, b.stop = running, stop
	return nil
}

func findChromium(path string) (string, error) {
	candidates := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "headless-shell",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
		`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
	}
	if path != "" {
		candidates = []string{path}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", errors.New("render=browser needs Chromium: install the package chromium, or give its right path with --browser")
}

// chromiumOptions leave the browser no way to the network but each tab's relay.
// chromedp adds --no-sandbox for root, who cannot have one, and for nobody else.
func chromiumOptions(path, folder string) []chromedp.ExecAllocatorOption {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.UserDataDir(filepath.Join(folder, profileDir)),
		chromedp.DisableGPU,
		chromedp.WindowSize(1280, 1024),
		chromedp.Flag("blink-settings", "imagesEnabled=false"),
		chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", "Translate,AutofillServerCommunication,OptimizationHints,MediaRouter,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PreconnectToSearch"),

		// The browser's own requests go to a proxy whose name, like every name, does not resolve.
		chromedp.ProxyServer("http://nowhere.invalid"),
		chromedp.Flag("proxy-bypass-list", noBypass),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),

		// The only certificate that the browser sees is the relay's, which verifies the real one.
		chromedp.IgnoreCertErrors,

		// Our environment holds the operator's secrets.
		chromedp.NoInheritEnv,
		// Chromium keeps crash reports and a certificate database under HOME, which a service may not have.
		chromedp.Env("HOME="+folder),
	)
	for _, name := range []string{"PATH", "TZ", "TMPDIR", "TEMP", "LOCALAPPDATA", "USERPROFILE", "XDG_RUNTIME_DIR", "CHROME_DEVEL_SANDBOX"} {
		if value, ok := os.LookupEnv(name); ok {
			options = append(options, chromedp.Env(name+"="+value))
		}
	}
	// Chromium makes a socket 46 bytes below TMPDIR, and a socket's path may have only about 100.
	if len(folder) <= 56 {
		options = append(options, chromedp.Env("TMPDIR="+folder))
	}
	return options
}
