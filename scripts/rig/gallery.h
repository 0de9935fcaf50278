// The rig's MediaStore: one SQLite table, shared by its storage and its `content` and `am`.
#pragma once
#include <sqlite3.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using std::string;
using Row = std::vector<string>;

constexpr int ANDROID_11 = 30;

// Where a path under /storage lies beneath the FUSE layer.
inline string beneath(const string& path) { return "/data/media" + path.substr(string("/storage").size()); }

struct Gallery {
  sqlite3* db;

  Gallery() {
    sqlite3_open("/data/gallery.sqlite", &db);
    sqlite3_busy_timeout(db, 60000);
    run("pragma synchronous = off");
    run("create table if not exists files (_id integer primary key autoincrement,"
        " _data text unique collate nocase, is_pending default 0, is_favorite default 0,"
        " date_added default (unixepoch()), date_modified integer, datetaken integer, _size integer)");
  }

  // Throws SQLite's message.
  std::vector<Row> run(const string& sql, const Row& values = {}) {
    sqlite3_stmt* statement;
    if (sqlite3_prepare_v2(db, sql.c_str(), -1, &statement, nullptr)) throw string(sqlite3_errmsg(db));
    int position = 0;
    for (auto& value : values) sqlite3_bind_text(statement, ++position, value.c_str(), -1, SQLITE_STATIC);
    std::vector<Row> rows;
    while (sqlite3_step(statement) == SQLITE_ROW) {
      auto& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement); column++) {
        auto text = (const char*)sqlite3_column_text(statement, column);
        row.push_back(text ? text : "NULL");
      }
    }
    if (sqlite3_finalize(statement)) throw string(sqlite3_errmsg(db));
    return rows;
  }
};

inline long property(const string& name) {
  FILE* file = fopen("/data/props", "r");
  long value = 0;
  for (char line[512]; file && fgets(line, sizeof line, file);)
    if (string(line).starts_with(name + "=")) value = atol(line + name.size() + 1);
  if (file) fclose(file);
  return value;
}

inline void appendLine(const string& path, const string& line) {
  FILE* file = fopen(path.c_str(), "a");
  if (!file) return;
  // One write, so that lines from two processes never mix.
  setvbuf(file, nullptr, _IONBF, 0);
  fputs((line + "\n").c_str(), file);
  fclose(file);
}
