// A folder as a network share shows it: share FOLDER MOUNT_POINT
// Files cannot be mapped as shared memory, have no hard links, and each mount keeps its locks to itself.
#define FUSE_USE_VERSION 31
#include <dirent.h>
#include <errno.h>
#include <fuse3/fuse.h>
#include <stdio.h>
#include <unistd.h>

typedef struct fuse_file_info File;
#define AT(path) ((path)[1] ? (path) + 1 : ".")
static int result(long value) { return value < 0 ? -errno : value; }

static void* start(struct fuse_conn_info* connection, struct fuse_config* config) {
  config->entry_timeout = config->attr_timeout = config->negative_timeout = 0;
  config->use_ino = config->hard_remove = config->direct_io = 1;
  return NULL;
}
static int look(const char* path, struct stat* status, File* file) {
  return result(file ? fstat(file->fh, status) : lstat(AT(path), status));
}
static int list(const char* path, void* names, fuse_fill_dir_t add, off_t from, File* file, enum fuse_readdir_flags flags) {
  DIR* folder = opendir(AT(path));
  if (!folder) return -errno;
  for (struct dirent* entry; (entry = readdir(folder));) add(names, entry->d_name, NULL, 0, 0);
  return closedir(folder);
}
static int create(const char* path, mode_t mode, File* file) {
  int descriptor = open(AT(path), file->flags & ~__O_DIRECT, mode);
  file->fh = descriptor;
  return descriptor < 0 ? -errno : 0;
}
static int opening(const char* path, File* file) { return create(path, 0, file); }
static int get(const char* path, char* bytes, size_t size, off_t at, File* file) { return result(pread(file->fh, bytes, size, at)); }
static int put(const char* path, const char* bytes, size_t size, off_t at, File* file) { return result(pwrite(file->fh, bytes, size, at)); }
static int release(const char* path, File* file) { return result(close(file->fh)); }
static int cut(const char* path, off_t size, File* file) { return result(file ? ftruncate(file->fh, size) : truncate(AT(path), size)); }
static int touch(const char* path, const struct timespec times[2], File* file) { return result(utimensat(AT_FDCWD, AT(path), times, 0)); }
static int permit(const char* path, mode_t mode, File* file) { return result(chmod(AT(path), mode)); }
static int own(const char* path, uid_t user, gid_t group, File* file) { return 0; }
static int move(const char* from, const char* to, unsigned flags) { return flags ? -EINVAL : result(rename(AT(from), AT(to))); }
static int makeFolder(const char* path, mode_t mode) { return result(mkdir(AT(path), mode)); }
static int drop(const char* path) { return result(remove(AT(path))); }
static int room(const char* path, struct statvfs* status) { return result(statvfs(".", status)); }

int main(int count, char** words) {
  struct fuse_operations on = {.init = start, .getattr = look, .readdir = list, .create = create, .open = opening,
    .read = get, .write = put, .release = release, .truncate = cut, .utimens = touch, .chmod = permit, .chown = own,
    .rename = move, .mkdir = makeFolder, .unlink = drop, .rmdir = drop, .statfs = room};
  struct fuse_args arguments = FUSE_ARGS_INIT(1, words);
  struct fuse* share = fuse_new(&arguments, &on, sizeof on, NULL);
  if (!share || chdir(words[1]) || fuse_mount(share, words[2])) return 1;
  return fork() ? 0 : fuse_loop(share);
}
