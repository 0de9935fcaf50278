CREATE TABLE `archives` (
	`key` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`identity` text,
	`scanned_at` integer,
	`verified_at` integer,
	`complete` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `archives_id_unique` ON `archives` (`id`);--> statement-breakpoint
CREATE TABLE `departures` (
	`archive` integer NOT NULL,
	`folder` text NOT NULL,
	`name` text NOT NULL,
	`sha256` text NOT NULL,
	`kind` text NOT NULL,
	`is_loss` integer NOT NULL,
	PRIMARY KEY(`archive`, `folder`, `name`, `sha256`)
);
--> statement-breakpoint
CREATE TABLE `files` (
	`archive` integer NOT NULL,
	`folder` text NOT NULL,
	`name` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` real NOT NULL,
	`ctime` real NOT NULL,
	`sha256` text,
	`hashed_at` integer,
	`skip` text,
	`due` integer NOT NULL,
	PRIMARY KEY(`archive`, `folder`, `name`)
);
--> statement-breakpoint
CREATE INDEX `files_by_hash` ON `files` (`sha256`) WHERE sha256 is not null;--> statement-breakpoint
CREATE INDEX `files_due` ON `files` (`archive`,`folder`,`name`) WHERE due = 1;--> statement-breakpoint
CREATE INDEX `files_skipped` ON `files` (`archive`,`skip`) WHERE skip is not null;--> statement-breakpoint
CREATE TABLE `folders` (
	`archive` integer NOT NULL,
	`folder` text NOT NULL,
	`signature` text,
	`skip` text,
	`is_mount` integer NOT NULL,
	PRIMARY KEY(`archive`, `folder`)
);
