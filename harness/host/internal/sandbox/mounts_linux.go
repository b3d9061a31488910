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

// arrange builds the command's view of the files.
//
// Hiding is done with mounts because access rules, such as Landlock's, leave stat open, and whether
// pos/subject7.xml exists is a label.
func arrange(o orders) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	// What is to be shown is picked up first, before anything covers it or makes it read-only.
	var v view
	for _, pattern := range devices {
		paths, _ := filepath.Glob("/dev/" + pattern)
		v.show(paths, unix.MOUNT_ATTR_RDONLY)
	}
	// The box has its own /dev and /proc. Of a RAM disk in ours it sees only what it is shown.
	foreign := func(path string) bool { return Within(path, "/dev", "/proc") }
	readOnly := append(o.Confine.ReadOnly, slices.DeleteFunc([]string{o.Dir, o.Args[0]}, func(path string) bool { return !foreign(path) })...)
	v.show(readOnly, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV)
	v.show(o.Confine.Writable, unix.MOUNT_ATTR_NODEV)
	v.hide(slices.DeleteFunc(o.Confine.Hidden, func(path string) bool { return foreign(path) && !Within(path, readOnly...) }))
	for _, path := range o.Confine.Sockets {
		v.add(path, emptying, func() error { return cover(path) })
	}
	v.add("/dev", emptying, func() error { return v.mountDev(o.Memory) })
	v.add("/proc", emptying, mountProc)
	if err := seal(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV); err != nil {
		return err
	}
	return v.build()
}

// A view is a list of changes to the file tree, made from the root downwards.
type view struct {
	changes []change
	fresh   map[int]uint32 // our own tmpfs mounts, with the mode that each gets once it is filled
}

type change struct {
	path  string
	stage int
	do    func() error
}

// The stages order the changes to one path.
const (
	emptying = iota
	showing
	thinning
)

func (v *view) add(path string, stage int, do func() error) {
	v.changes = append(v.changes, change{path, stage, do})
}

func (v *view) build() error {
	v.fresh = map[int]uint32{}
	slices.SortFunc(v.changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.path, b.path), a.stage-b.stage) })
	for _, c := range v.changes {
		if err := c.do(); err != nil {
			return fmt.Errorf("%s: %w", c.path, err)
		}
	}
	for mount, mode := range v.fresh {
		if err := cmp.Or(unix.Fchmod(mount, mode), seal(mount, "", unix.AT_EMPTY_PATH, unix.MOUNT_ATTR_RDONLY)); err != nil {
			return err
		}
	}
	return nil
}

// show keeps paths in view, even within hidden folders.
func (v *view) show(paths []string, attributes uint64) {
	for _, path := range paths {
		tree, err := pickUp(unix.AT_FDCWD, path)
		if err == nil {
			err = seal(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, attributes)
		}
		v.add(path, showing, func() error {
			if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
				return err
			}
			return putDown(tree, path)
		})
	}
}

// hide empties folders, and takes files out of the folders that hold them.
func (v *view) hide(paths []string) {
	omitted := map[string]map[string]bool{}
	for _, path := range paths {
		switch info, err := os.Lstat(path); {
		case err == nil && info.IsDir():
			v.add(path, emptying, func() error { return unlessOutOfReach(v.mountEmpty(path, 0o111)) })
		default: // a path that is not there yet is hidden too, should it come
			folder, name := filepath.Dir(path), filepath.Base(path)
			if omitted[folder] == nil {
				omitted[folder] = map[string]bool{}
				v.add(folder, thinning, func() error { return v.thin(folder, omitted[folder]) })
			}
			omitted[folder][name] = true
		}
	}
}

// thin replaces a folder by one with the same entries less the omitted ones. Covering each file
// would leave its name, and would end as soon as an editor saved it anew.
func (v *view) thin(path string, omitted map[string]bool) error {
	folder, err := os.Open(path)
	if err != nil || path == "/" { // neither a folder that we cannot list nor the root can be replaced
		for name := range omitted {
			if err := cover(filepath.Join(path, name)); err != nil {
				return err
			}
		}
		return nil
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	if err = cmp.Or(err, v.mountEmpty(path, 0o555)); err != nil {
		return err
	}
	for _, entry := range entries {
		if !omitted[entry.Name()] {
			if err := unlessOutOfReach(carryOver(int(folder.Fd()), entry, filepath.Join(path, entry.Name()))); err != nil {
				return err
			}
		}
	}
	return nil
}

// carryOver makes an entry of a covered folder appear at path.
func carryOver(folder int, entry fs.DirEntry, path string) error {
	switch entry.Type() {
	case fs.ModeSymlink:
		var target [unix.PathMax]byte
		n, err := unix.Readlinkat(folder, entry.Name(), target[:])
		if err != nil {
			return err
		}
		return os.Symlink(string(target[:n]), path)
	case fs.ModeDir, 0:
		tree, err := pickUp(folder, entry.Name())
		if err != nil {
			return err
		}
		return putDown(tree, path)
	}
	return nil
}

// cover puts a device over a file, on a mount where no device may be opened.
func cover(path string) error {
	if _, err := os.Lstat(path); err != nil {
		return unlessOutOfReach(err)
	}
	null, err := pickUp(unix.AT_FDCWD, "/dev/null")
	if err != nil {
		return err
	}
	return cmp.Or(seal(null, "", unix.AT_EMPTY_PATH, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV), unlessOutOfReach(putDown(null, path)))
}

// unlessOutOfReach forgives an error about a path that the command could not reach either.
func unlessOutOfReach(err error) error {
	for _, reason := range []error{unix.ENOENT, unix.EACCES, unix.ENOTDIR, unix.ESTALE, unix.ENOTCONN} {
		if errors.Is(err, reason) {
			return nil
		}
	}
	return err
}

func (v *view) mountEmpty(path string, mode uint32) error {
	if err := unix.Mount("tmpfs", path, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=700"); err != nil {
		return err
	}
	mount, err := unix.Open(path, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		v.fresh[mount] = mode
	}
	return err
}

func (v *view) mountDev(memory int64) error {
	return cmp.Or(
		v.mountEmpty("/dev", 0o555),
		os.Symlink("/proc/self/fd", "/dev/fd"),
		os.Symlink("fd/0", "/dev/stdin"), os.Symlink("fd/1", "/dev/stdout"), os.Symlink("fd/2", "/dev/stderr"),
		os.Mkdir(confinedPrivate, 0o700),
		unix.Mount("tmpfs", confinedPrivate, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, fmt.Sprintf("mode=700,size=%d", memory)),
		os.Mkdir(confinedPrivate+"/shm", 0o700), os.Mkdir("/dev/shm", 0o700),
		unix.Mount(confinedPrivate+"/shm", "/dev/shm", "", unix.MS_BIND, ""),
	)
}

// mountProc shows only the box's processes. Their files stay writable, which CUDA needs, but not
// the kernel's settings, which root could change without any capability.
func mountProc() error {
	if err := unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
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

// pickUp copies the mounts at and below a path, to be put down elsewhere or later.
func pickUp(folder int, path string) (tree int, err error) {
	return unix.OpenTree(folder, path,
		unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_NO_AUTOMOUNT|unix.AT_SYMLINK_NOFOLLOW)
}

// putDown mounts a tree at path, which it makes if need be.
func putDown(tree int, path string) error {
	defer unix.Close(tree)
	var info unix.Stat_t
	if err := unix.Fstat(tree, &info); err != nil {
		return err
	}
	// Either fails if the path exists; any other failure makes the mount fail too.
	if info.Mode&unix.S_IFMT == unix.S_IFDIR {
		_ = unix.Mkdir(path, 0o755)
	} else {
		_ = unix.Mknod(path, unix.S_IFREG, 0)
	}
	return unix.MoveMount(tree, "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH)
}
