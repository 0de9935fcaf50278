CREATE TABLE `found` (
	`path` text PRIMARY KEY NOT NULL,
	`size` integer NOT NULL,
	`mtime_ms` real NOT NULL,
	`ctime_ms` real NOT NULL,
	`sha256` text NOT NULL,
	`held` text,
	`stored_as` text
);
--> statement-breakpoint
ALTER TABLE `shown` ADD `inode` real;--> statement-breakpoint
ALTER TABLE `shown` ADD `ctime` real;