// The phone's `content`, `am` and `sync`, by the name it is run under. Each call is noted in /data/calls.log.
//
// `content` sleeps for `rig.java_ms` a call and `rig.scan_ms` a file scanned. Like Android's, it prints
// an error and still exits with 0.
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <ctime>
#include <map>

#include "gallery.h"

constexpr long DAY = 86400, QUARTER_HOUR = 900;
constexpr int EXIF_FOLDER = 0x8769, TAKEN = 0x9003, TAKEN_OFFSET = 0x9011;

// The text tags of a JPEG's EXIF folder.
static std::map<int, string> exifOf(const string& path) {
  string bytes(1 << 17, 0);
  int fd = open(path.c_str(), O_RDONLY);
  bytes.resize(std::max(0L, read(fd, bytes.data(), bytes.size())));
  close(fd);
  size_t start = bytes.find(string("Exif\0\0", 6));
  if (start == string::npos) return {};
  bytes.erase(0, start + 6);
  auto number = [&](size_t at, size_t length) {
    size_t value = 0;
    for (size_t i = 0; i < length && at + length <= bytes.size(); i++)
      value = value << 8 | (unsigned char)bytes[at + (bytes[0] == 'M' ? i : length - 1 - i)];
    return value;
  };
  auto tagsAt = [&](size_t folder) {
    std::map<int, size_t> tags;
    for (size_t i = 0; i < number(folder, 2); i++) tags[number(folder + 2 + 12 * i, 2)] = number(folder + 10 + 12 * i, 4);
    return tags;
  };
  std::map<int, string> texts;
  if (size_t folder = tagsAt(number(4, 4))[EXIF_FOLDER])
    for (auto [tag, at] : tagsAt(folder))
      if (at < bytes.size()) texts[tag] = bytes.c_str() + at;
  return texts;
}

// Milliseconds, or empty. With no offset tag, the zone is guessed from an mtime within a day.
static string dateTaken(const string& path, long mtime) {
  auto exif = exifOf(path);
  tm local = {}, zone = {};
  if (!strptime(exif[TAKEN].c_str(), "%Y:%m:%d %H:%M:%S", &local)) return "";
  long seconds = timegm(&local), gap = mtime - seconds;
  if (strptime(exif[TAKEN_OFFSET].c_str(), "%z", &zone)) seconds -= zone.tm_gmtoff;
  else if (labs(gap) < DAY) seconds += (gap + (gap < 0 ? -1 : 1) * QUARTER_HOUR / 2) / QUARTER_HOUR * QUARTER_HOUR;
  else return "";
  return std::to_string(seconds * 1000);
}

static void gather(const string& path, std::vector<Row>& found) {
  struct stat status;
  string file = beneath(path), folder = file.substr(0, file.rfind('/'));
  if (path.find("/.") != string::npos || !access((folder + "/.nomedia").c_str(), F_OK)) return;
  if (lstat(file.c_str(), &status)) return;
  if (S_ISREG(status.st_mode)) {
    long mtime = status.st_mtime;
    found.push_back({path, std::to_string(mtime), dateTaken(file, mtime), std::to_string(status.st_size)});
  } else if (DIR* dir = opendir(file.c_str())) {
    while (dirent* entry = readdir(dir)) gather(path + "/" + entry->d_name, found);
    closedir(dir);
  }
}

// Brings the rows at and below a path in step with its files.
static void scan(const string& path) {
  if (!path.starts_with("/storage/")) throw "no volume holds " + path;
  std::vector<Row> found;
  gather(path, found);
  usleep(property("rig.scan_ms") * 1000 * found.size());
  Gallery gallery;
  gallery.run("begin immediate");
  for (auto& row : gallery.run("select _data from files where substr(_data || '/', 1, length(?1)) = ?1", {path + "/"}))
    if (access(beneath(row[0]).c_str(), F_OK)) gallery.run("delete from files where _data = ?", row);
  for (auto& row : found) {
    gallery.run("insert into files (_data, date_modified, datetaken, _size) values (?1, ?2, nullif(?3, ''), ?4)"
                " on conflict do update set is_pending = 0, date_modified = ?2, datetaken = nullif(?3, ''), _size = ?4",
                row);
  }
  gallery.run("commit");
}

static Row split(const string& text, char separator) {
  Row parts(1);
  for (char letter : text) letter == separator ? void(parts.emplace_back()) : parts.back().push_back(letter);
  return parts;
}

static void content(const string& verb, std::map<string, string>& option) {
  usleep(property("rig.java_ms") * 1000);
  if (!access("/data/faults/gallery", F_OK)) throw string("the provider has died");
  bool isModern = property("ro.build.version.sdk") >= ANDROID_11;
  string where = " where not is_pending and (" + (option["--where"].empty() ? "1" : option["--where"]) + ")";
  if (!isModern && (where + option["--bind"] + option["--projection"]).find("is_favorite") != string::npos)
    throw string("no such column: is_favorite");

  if (verb == "query") {
    Row columns = split(option["--projection"], ':');
    string list;
    for (auto& column : columns) list += (list.empty() ? "" : ",") + column;
    int count = 0;
    for (auto& row : Gallery().run("select " + list + " from files" + where)) {
      printf("Row: %d ", count++);
      for (size_t i = 0; i < row.size(); i++) printf("%s%s=%s", i ? ", " : "", columns[i].c_str(), row[i].c_str());
      puts("");
    }
    if (!count) puts("No result found.");
  } else if (Row bind = split(option["--bind"], ':'); verb == "update" && bind.size() == 3) {
    Gallery().run("update files set " + bind[0] + " = cast(? as integer)" + where, {bind[2]});
  } else if (verb == "call" && isModern && option["--method"] == "scan_file") {
    scan(option["--arg"]);
    puts("Result: Bundle[{android.intent.extra.STREAM=null}]");
  } else if (verb == "call" && isModern && option["--method"] == "scan_volume") {
    string name = option["--arg"];
    for (char& letter : name) letter = toupper(letter);
    scan("/storage/" + (name == "EXTERNAL_PRIMARY" ? "emulated/0" : name));
    puts("Result: Bundle[{}]");
  } else throw "unsupported call: " + verb;
}

static void broadcast(const string& uri) {
  string path;
  for (size_t at = strlen("file://"); at < uri.size(); at++) {
    path += uri[at] == '%' ? char(stoi(uri.substr(at + 1, 2), nullptr, 16)) : uri[at];
    if (uri[at] == '%') at += 2;
  }
  if (!access("/data/faults/gallery", F_OK)) throw string("the activity service has died");
  scan(path);
  puts("Broadcast completed: result=0");
}

// Flushes each volume that has a disk of its own. The real one would flush every disk of this computer.
static void syncVolumes() {
  struct stat own, status;
  glob_t volumes;
  stat("/data", &own);
  glob("/data/media/{emulated/0,*-*}", GLOB_BRACE, nullptr, &volumes);
  for (size_t i = 0; i < volumes.gl_pathc; i++) {
    int fd = open(volumes.gl_pathv[i], O_RDONLY);
    if (!fstat(fd, &status) && status.st_dev != own.st_dev) syncfs(fd);
  }
  appendLine("/data/storage.log", "sync");
}

int main(int count, char** words) {
  string name = basename(words[0]), line = name;
  std::map<string, string> option;
  for (int i = 1; i < count; i++) line += string(" ") + words[i];
  for (int i = 2; i + 1 < count; i += 2) option[words[i]] = words[i + 1];
  appendLine("/data/calls.log", line);
  try {
    if (name == "sync") syncVolumes();
    else if (name == "am") broadcast(option["-d"]);
    else content(count > 1 ? words[1] : "", option);
  } catch (const string& error) {
    fprintf(stderr, "Error while accessing provider:media\njava.lang.IllegalStateException: %s\n", error.c_str());
    return name == "am";
  }
}
