package sandbox

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// confinedPrivate is a tmpfs that exists only in the box, so no other process can read what the
// command leaves there, and nothing remains of it however the box ends.
const confinedPrivate = "/dev/private"

// isolate gives the supervisor namespaces of its own, and in them the rights to furnish them.
func isolate(attributes *syscall.SysProcAttr, network bool) {
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	if !network {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP, unix.CAP_SYS_RESOURCE}
}

// confine furnishes the namespaces, and leaves the calling thread without the means to change them.
func confine(o orders) error {
	for _, step := range []struct {
		what string
		do   func() error
	}{
		{"arrange the files", func() error { return arrange(o) }},
		{"start the loopback interface", func() error { return startLoopback(o.Confine.Network) }},
		{"apply Landlock", func() error { return restrict(append(o.Confine.writablePlaces(), "/dev", "/proc")) }},
		{"drop privileges", dropPrivileges},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("cannot %s: %w", step.what, err)
		}
	}
	return nil
}

func (r *Rules) writablePlaces() (places []string) {
	for _, path := range r.Writable {
		places = append(places, cmp.Or(r.Elsewhere[path], path))
	}
	return places
}

// startLoopback lets an offline command talk to servers that it starts itself.
func startLoopback(online bool) error {
	if online {
		return nil
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, _ := unix.NewIfreq("lo")
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// restrict closes, as far as the kernel's Landlock can, the doors that a read-only mount leaves
// open: named pipes, and other programs' unix sockets.
func restrict(writable []string) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || version < 2 { // the first version forbids moving a file to another folder
		return nil
	}
	handled := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REFER}
	if version >= 6 {
		handled.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	if version >= 9 {
		handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	for _, path := range writable {
		folder, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: handled.Handled_access_fs, Parent_fd: int32(folder)}
		_, _, errno = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		if errno != 0 {
			return errno
		}
	}
	if _, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// dropPrivileges leaves even root with no capability and no way to gain one.
func dropPrivileges() error {
	// A keyring of its own; this fails only where the kernel has none to share.
	_, _ = unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0)
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if err == unix.EINVAL { // past the last one
			break
		}
		if err != nil {
			return err
		}
	}
	var none [2]unix.CapUserData
	return cmp.Or(
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]),
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		// The supervisor's other threads keep their capabilities, so nobody may trace it.
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
		// Files that the user's shell left open for us are not the command's.
		unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC),
	)
}
