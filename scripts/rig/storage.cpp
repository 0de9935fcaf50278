// A phone's shared storage, as a FUSE layer over LOWER, its folder in /data/media: storage ROOT VOLUME
//
// The shell owns nothing, case is ignored, and FAT's forbidden characters are refused. From Android 11
// it keeps the gallery's rows as MediaProvider does. Nothing is cached, so a test may change LOWER.
// Flushes reach LOWER, so a power cut there loses what a phone would lose.
#define FUSE_USE_VERSION 31
#include <dirent.h>
#include <fuse3/fuse.h>
#include <grp.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <cstring>
#include <cwctype>

#include "gallery.h"

constexpr int SHELL = 2000, MEDIA_PROVIDER = 10200;
static string volume;
static Gallery* gallery;

static int result(long value) { return value < 0 ? -errno : value; }
static bool hasFault(const char* name) { return access((string("/data/faults/") + name).c_str(), F_OK) == 0; }
static void record(const string& line) { appendLine("/data/storage.log", line); }

static std::wstring folded(const char* name) {
  wchar_t letters[NAME_MAX + 1];
  size_t length = mbstowcs(letters, name, NAME_MAX);
  if (length == size_t(-1)) return {name, name + strlen(name)};
  for (size_t at = 0; at < length; at++) letters[at] = towlower(towupper(letters[at]));
  return {letters, length};
}

// The path in LOWER, with each part spelt as it is there.
static string lower(const string& path) {
  struct stat status;
  if (path.empty() || lstat(("." + path).c_str(), &status) == 0 || errno != ENOENT) return "." + path;
  size_t slash = path.rfind('/');
  string parent = lower(path.substr(0, slash)), name = path.substr(slash + 1);
  auto wanted = folded(name.c_str());
  if (DIR* dir = opendir(parent.c_str())) {
    while (dirent* entry = readdir(dir))
      if (folded(entry->d_name) == wanted) name = entry->d_name;
    closedir(dir);
  }
  return parent + "/" + name;
}

static bool isForbidden(const char* path) {
  for (const char* letter = strrchr(path, '/'); *letter; letter++)
    if ((unsigned char)*letter < 32 || *letter == 127 || strchr("\"*:<>?\\|", *letter)) return true;
  return false;
}

static string onPhone(const string& lowerPath) { return volume + lowerPath.substr(1); }

static void change(const string& sql, const Row& values) {
  if (gallery) gallery->run(sql, values);
}

static int renameFile(const char* from, const char* to, unsigned flags) {
  if (isForbidden(to)) return -EPERM;
  // As on a file system that folds case, a name that is renamed over keeps its spelling.
  string source = lower(from), target = lower(to);
  if (source == target) target = target.substr(0, target.rfind('/')) + strrchr(to, '/');
  if (renameat2(AT_FDCWD, source.c_str(), AT_FDCWD, target.c_str(), flags)) return -errno;
  record("rename " + onPhone(target));
  if (!gallery) return 0;
  // The row of a file that is renamed over is deleted, and hands on only its id.
  Row paths = {onPhone(source), onPhone(target)};
  auto replaced = gallery->run("delete from files where _data = ?2 and _data <> ?1 returning _id", paths);
  change("update files set _data = ?2 where _data = ?1", paths);
  if (!replaced.empty()) change("update files set _id = ? where _data = ?", {replaced[0][0], paths[1]});
  return 0;
}

static int flush(int fd) {
  if (hasFault("flush")) return -EIO;
  char name[PATH_MAX];
  auto linked = [&](const string& link) { return string(name, std::max(0L, readlink(link.c_str(), name, sizeof name))); };
  string top = linked("/proc/self/cwd"), path = linked("/proc/self/fd/" + std::to_string(fd));
  if (fsync(fd)) return -errno;
  record("flush " + volume + path.substr(std::min(top.size(), path.size())));
  return 0;
}

static int opened(int fd, fuse_file_info* file) {
  file->fh = fd;
  return fd < 0 ? -errno : 0;
}

static fuse_operations operations() {
  fuse_operations on = {};
  on.init = [](fuse_conn_info*, fuse_config* config) -> void* {
    config->entry_timeout = config->attr_timeout = config->negative_timeout = 0;
    config->use_ino = config->hard_remove = config->nullpath_ok = 1;
    return nullptr;
  };
  on.getattr = [](const char* path, struct stat* status, fuse_file_info* file) {
    int outcome = result(file ? fstat(file->fh, status) : lstat(lower(path).c_str(), status));
    status->st_uid = status->st_gid = MEDIA_PROVIDER;
    return outcome;
  };
  on.access = [](const char* path, int mode) { return result(access(lower(path).c_str(), mode)); };
  on.readlink = [](const char* path, char* target, size_t size) {
    memset(target, 0, size);
    return std::min(0, result(readlink(lower(path).c_str(), target, size - 1)));
  };
  on.statfs = [](const char*, struct statvfs* status) { return result(statvfs(".", status)); };
  // Android accepts these and does nothing.
  on.chmod = [](const char*, mode_t, fuse_file_info*) { return 0; };
  on.chown = [](const char*, uid_t, gid_t, fuse_file_info*) { return 0; };
  on.utimens = [](const char* path, const timespec times[2], fuse_file_info* file) {
    if (hasFault("times")) return -EPERM;
    return result(file ? futimens(file->fh, times) : utimensat(AT_FDCWD, lower(path).c_str(), times, 0));
  };
  on.truncate = [](const char* path, off_t size, fuse_file_info* file) {
    return result(file ? ftruncate(file->fh, size) : truncate(lower(path).c_str(), size));
  };
  on.mkdir = [](const char* path, mode_t) {
    return isForbidden(path) ? -EPERM : result(mkdir(lower(path).c_str(), 0775));
  };
  on.rmdir = [](const char* path) { return result(rmdir(lower(path).c_str())); };
  on.rename = renameFile;
  on.unlink = [](const char* path) {
    string file = lower(path);
    if (unlink(file.c_str())) return -errno;
    record("remove " + onPhone(file));
    change("delete from files where _data = ?", {onPhone(file)});
    return 0;
  };
  on.create = [](const char* path, mode_t, fuse_file_info* file) {
    if (isForbidden(path)) return -EPERM;
    string made = lower(path);
    if (int error = opened(open(made.c_str(), file->flags, 0664), file)) return error;
    // It stays out of the gallery until it is scanned.
    change("replace into files (_data, is_pending) values (?, 1)", {onPhone(made)});
    return 0;
  };
  on.open = [](const char* path, fuse_file_info* file) { return opened(open(lower(path).c_str(), file->flags), file); };
  on.opendir = on.open;
  on.read = [](const char*, char* bytes, size_t size, off_t at, fuse_file_info* file) {
    return result(pread(file->fh, bytes, size, at));
  };
  on.write = [](const char*, const char* bytes, size_t size, off_t at, fuse_file_info* file) {
    return result(pwrite(file->fh, bytes, size, at));
  };
  on.readdir = [](const char*, void* entries, fuse_fill_dir_t add, off_t, fuse_file_info* file, fuse_readdir_flags) {
    DIR* dir = fdopendir(dup(file->fh));
    if (!dir) return -errno;
    rewinddir(dir);
    while (dirent* entry = (errno = 0, readdir(dir))) {
      struct stat status = {};
      status.st_ino = entry->d_ino;
      status.st_mode = DTTOIF(entry->d_type);
      add(entries, entry->d_name, &status, 0, fuse_fill_dir_flags(0));
    }
    int error = errno;
    closedir(dir);
    return -error;
  };
  on.fsync = on.fsyncdir = [](const char*, int, fuse_file_info* file) { return flush(file->fh); };
  on.release = on.releasedir = [](const char*, fuse_file_info* file) { return result(close(file->fh)); };
  return on;
}

int main(int, char** words) {
  setlocale(LC_CTYPE, "C.UTF-8");
  string root = words[1];
  volume = words[2];
  const char* options[] = {"storage", "-o", "allow_other"};
  fuse_args arguments = FUSE_ARGS_INIT(3, (char**)options);
  fuse_operations on = operations();
  fuse* layer = fuse_new(&arguments, &on, sizeof on, nullptr);
  if (!layer || fuse_mount(layer, (root + volume).c_str()) || chroot(root.c_str())) return 1;
  // LOWER's own permissions decide what can be read.
  if (chdir(beneath(volume).c_str()) || setgroups(0, nullptr) || setgid(SHELL) || setuid(SHELL)) return 1;
  if (fork()) _exit(0);
  if (property("ro.build.version.sdk") >= ANDROID_11) gallery = new Gallery;
  return fuse_loop(layer);
}
