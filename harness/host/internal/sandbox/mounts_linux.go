package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// devices are all that a command finds in /dev. A disk among them would let root read any file.
var devices = []string{"null", "zero", "full", "random", "urandom", "nvidia*", "dri", "kfd", "dxg", "accel"}

// outside is where the machine's own root lies while the command's is furnished.
const outside = "/.outside"

// arrange gives the command a root of its own, which holds only what the rules list.
//
// That is done with mounts because access rules, such as Landlock's, leave stat open, and whether
// pos/subject7.xml exists is a label.
func arrange(o orders) error {
	if err := enterEmptyRoot(); err != nil {
		return err
	}
	if err := cmp.Or(mountDev(o.Memory), mountProc()); err != nil {
		return err
	}
	for _, pattern := range devices {
		paths, _ := filepath.Glob(outside + "/dev/" + pattern)
		for _, path := range paths {
			if err := show(path[len(outside):], path[len(outside):], unix.MOUNT_ATTR_RDONLY); err != nil {
				return err
			}
		}
	}
	shown := map[string]bool{}
	isShown := func(path string) bool {
		for ; path != "/" && !shown[path]; path = filepath.Dir(path) {
		}
		return shown[path]
	}
	paths := slices.Concat(o.Confine.ReadOnly, o.Confine.Writable, []string{"/sys"})
	slices.Sort(paths) // a folder comes before what is in it
	for _, path := range paths {
		place, attributes := cmp.Or(o.Confine.Elsewhere[path], path), uint64(unix.MOUNT_ATTR_NODEV)
		if !slices.Contains(o.Confine.Writable, path) {
			if attributes |= unix.MOUNT_ATTR_RDONLY; isShown(place) {
				continue
			}
		}
		if err := show(path, place, attributes); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		shown[place] = true
	}
	// Folders come before links, so that no link can send one elsewhere.
	for _, folder := range []string{o.Dir, "/tmp"} {
		_ = os.MkdirAll(folder, 0o755)
	}
	for path := range o.Confine.Links {
		if !isShown(path) {
			_ = os.MkdirAll(filepath.Dir(path), 0o755)
		}
	}
	for path, target := range o.Confine.Links {
		if !isShown(path) {
			_ = os.Symlink(target, path) // without it, the command says what it misses
		}
	}
	return cmp.Or(unix.Unmount(outside, unix.MNT_DETACH), os.Remove(outside), seal(unix.AT_FDCWD, "/", 0, unix.MOUNT_ATTR_RDONLY))
}

func enterEmptyRoot() error {
	const stage = "/dev" // any folder that is sure to be there; it is uncovered again by the pivot
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	if err := unix.Mount("tmpfs", stage, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"); err != nil {
		return os.NewSyscallError("mount", err)
	}
	return cmp.Or(os.Mkdir(stage+outside, 0o700), os.NewSyscallError("pivot_root", unix.PivotRoot(stage, stage+outside)), os.Chdir("/"))
}

// show mounts one of the machine's paths, and all below it, at a path in the command's root.
func show(source, path string, attributes uint64) error {
	tree, err := unix.OpenTree(unix.AT_FDCWD, outside+source,
		unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_SYMLINK_NOFOLLOW)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) { // the command could not have read it either
		return nil
	}
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	var info unix.Stat_t
	if err := cmp.Or(unix.Fstat(tree, &info), seal(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, attributes), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	// Either fails if the path exists; any other failure makes the mount fail too.
	if info.Mode&unix.S_IFMT == unix.S_IFDIR {
		_ = unix.Mkdir(path, 0o755)
	} else {
		_ = unix.Mknod(path, unix.S_IFREG, 0)
	}
	if err := unix.MoveMount(tree, "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH); !errors.Is(err, unix.ENOENT) {
		return err
	}
	return nil // it was deleted just now
}

func mountDev(memory int64) error {
	return cmp.Or(
		os.MkdirAll(confinedPrivate, 0o755),
		os.Symlink("/proc/self/fd", "/dev/fd"),
		os.Symlink("fd/0", "/dev/stdin"), os.Symlink("fd/1", "/dev/stdout"), os.Symlink("fd/2", "/dev/stderr"),
		unix.Mount("tmpfs", confinedPrivate, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, fmt.Sprintf("mode=700,size=%d", memory)),
		os.Mkdir(confinedPrivate+"/shm", 0o700), os.Mkdir("/dev/shm", 0o700),
		unix.Mount(confinedPrivate+"/shm", "/dev/shm", "", unix.MS_BIND, ""),
	)
}

// mountProc shows only the box's processes. Their files stay writable, which CUDA needs, but not
// the kernel's settings, which root could change without any capability.
func mountProc() error {
	if err := cmp.Or(os.Mkdir("/proc", 0o555), unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")); err != nil {
		return err
	}
	// In a user namespace of its own making, the command would have capabilities again.
	if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
		return err
	}
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		if path := "/proc/" + entry.Name(); entry.Type() != fs.ModeSymlink && strings.Trim(entry.Name(), "0123456789") != "" {
			err = cmp.Or(err, unix.Mount(path, path, "", unix.MS_BIND, ""), seal(unix.AT_FDCWD, path, 0, unix.MOUNT_ATTR_RDONLY))
		}
	}
	return err
}

func seal(folder int, path string, flags uint, attributes uint64) error {
	return os.NewSyscallError("mount_setattr",
		unix.MountSetattr(folder, path, flags, &unix.MountAttr{Attr_set: attributes | unix.MOUNT_ATTR_NOSUID}))
}
